apiVersion: apps/v1
kind: StatefulSet
metadata: {name: kafka, uid: set}
spec:
  replicas: 3
  selector: {matchLabels: {app: kafka}}
  template:
    metadata: {labels: {app: kafka}}
    spec:
      nodeSelector: {pool: kafka}
      containers: [{name: main, image: registry.example.org/kafka, resources: {requests: {memory: 6Gi}}}]
  volumeClaimTemplates: [{metadata: {name: data}, spec: {}}]
---
apiVersion: v1
kind: Node
metadata:
  name: east-1
  labels: {pool: kafka, topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: '4', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Pod
metadata:
  name: kafka-0
  uid: '0'
  labels: {app: kafka}
  ownerReferences: [{kind: StatefulSet, name: kafka, controller: true}]
spec:
  nodeName: east-1
  nodeSelector: {pool: kafka}
  containers: [{name: main, resources: {requests: {memory: 6Gi}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-kafka-0}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-kafka-0
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec: {volumeName: disk-0}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-0}
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [east]}]}]
---
apiVersion: v1
kind: Pod
metadata:
  name: kafka-1
  uid: '1'
  labels: {app: kafka}
  ownerReferences: [{kind: StatefulSet, name: kafka, controller: true}]
spec:
  nodeSelector: {pool: kafka}
  containers: [{name: main, resources: {requests: {memory: 6Gi}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-kafka-1}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-kafka-1
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec: {volumeName: disk-1}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-1}
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [west]}]}]
---
apiVersion: v1
kind: Pod
metadata:
  name: kafka-2
  uid: '2'
  labels: {app: kafka}
  ownerReferences: [{kind: StatefulSet, name: kafka, controller: true}]
spec:
  nodeSelector: {pool: kafka}
  containers: [{name: main, resources: {requests: {memory: 6Gi}}}]
  volumes: [{name: data, persistentVolumeClaim: {claimName: data-kafka-2}}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data-kafka-2
  annotations: {pv.kubernetes.io/bind-completed: 'yes'}
spec: {volumeName: disk-2}
status: {phase: Bound}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: disk-2}
spec:
  nodeAffinity:
    required:
      nodeSelectorTerms: [{matchExpressions: [{key: topology.kubernetes.io/zone, operator: In, values: [west]}]}]
---
apiVersion: v1
kind: Node
metadata:
  name: west-small
  labels: {pool: general, topology.kubernetes.io/zone: west}
status:
  allocatable: {cpu: '4', memory: 4Gi, pods: '110'}
