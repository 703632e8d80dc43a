apiVersion: v1
kind: Pod
metadata:
  name: web
spec:
  containers:
  - name: main
    image: example.org/web:1
    resources:
      requests:
        cpu: "3"
---
apiVersion: v1
kind: Node
metadata:
  name: small
status:
  allocatable: {cpu: "8", pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: busy
status:
  allocatable: {cpu: "4", pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: roomy
status:
  allocatable: {cpu: "4", pods: "110"}
---
apiVersion: v1
kind: Pod
metadata:
  name: report
spec:
  nodeName: busy
  containers:
  - name: main
    image: example.org/app:1
    resources:
      requests: {cpu: "2"}
