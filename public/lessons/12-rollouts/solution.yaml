apiVersion: apps/v1
kind: Deployment
metadata:
  name: proxy
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 1
  selector:
    matchLabels: {app: proxy}
  template:
    metadata:
      labels: {app: proxy}
    spec:
      containers:
      - name: main
        image: example.org/proxy:2
        ports:
        - {containerPort: 80, hostPort: 80}
        resources:
          requests: {cpu: 500m}
---
apiVersion: v1
kind: Node
metadata:
  name: edge-1
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata:
  name: edge-2
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Pod
metadata:
  name: proxy-5d8f-a1b2c
  labels: {app: proxy}
spec:
  nodeName: edge-1
  containers:
  - name: main
    image: example.org/proxy:2
    ports:
    - {containerPort: 80, hostPort: 80}
    resources:
      requests: {cpu: "500m"}
