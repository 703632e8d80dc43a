apiVersion: v1
kind: Pod
metadata:
  name: transcoder
  namespace: media
spec:
  containers:
  - name: main
    resources:
      requests:
        cpu: 2500m
        memory: 2Gi
---
apiVersion: v1
kind: Node
metadata:
  name: control-1
spec:
  taints:
  - key: node-role.kubernetes.io/control-plane
    effect: NoSchedule
status:
  allocatable:
    cpu: '4'
    memory: 16Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-1
  labels:
    pool: general
status:
  allocatable:
    cpu: 3920m
    memory: 16Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-2
  labels:
    pool: general
status:
  allocatable:
    cpu: 3920m
    memory: 16Gi
    pods: '110'
---
apiVersion: v1
kind: Node
metadata:
  name: worker-3
  labels:
    pool: general
status:
  allocatable:
    cpu: 3920m
    memory: 16Gi
    pods: '110'
---
apiVersion: v1
kind: Pod
metadata:
  name: catalog
  namespace: shop
spec:
  nodeName: worker-1
  containers:
  - name: main
    resources:
      requests:
        cpu: 1500m
        memory: 3Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: search
  namespace: shop
spec:
  nodeName: worker-1
  containers:
  - name: main
    resources:
      requests:
        cpu: 600m
        memory: 4Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: checkout
  namespace: shop
spec:
  nodeName: worker-2
  containers:
  - name: main
    resources:
      requests:
        cpu: '2'
        memory: 2Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: thumbnails
  namespace: media
spec:
  nodeName: worker-2
  containers:
  - name: main
    resources:
      requests:
        cpu: 750m
        memory: 1Gi
---
apiVersion: v1
kind: Pod
metadata:
  name: postgres
  namespace: shop
spec:
  nodeName: worker-3
  containers:
  - name: main
    resources:
      requests:
        cpu: '3'
        memory: 8Gi
# podfit: these objects have only the fields that scheduling depends on
