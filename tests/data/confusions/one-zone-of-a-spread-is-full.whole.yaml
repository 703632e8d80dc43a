apiVersion: v1
kind: Node
metadata:
  name: east-1
  labels: {pool: web, topology.kubernetes.io/zone: east}
status:
  allocatable: {cpu: '8', memory: 8Gi, pods: '110'}
---
apiVersion: v1
kind: Node
metadata:
  name: west-1
  labels: {pool: web, topology.kubernetes.io/zone: west}
status:
  allocatable: {cpu: '2', memory: 8Gi, pods: '110'}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 6
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      topologySpreadConstraints:
      - {maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {app: web}}}
      containers: [{name: main, image: main, resources: {requests: {cpu: 2}}}]
