apiVersion: v1
kind: Pod
metadata: {name: train}
spec:
  containers: [{name: main, image: train, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Pod
metadata: {name: serve}
spec:
  nodeName: gpu-1
  containers: [{name: main, resources: {limits: {nvidia.com/gpu: 1}}}]
---
apiVersion: v1
kind: Node
metadata: {name: gpu-1}
status:
  allocatable: {cpu: 4, memory: 8Gi, pods: 110, nvidia.com/gpu: 1}
---
apiVersion: v1
kind: Node
metadata: {name: plain-1}
status:
  allocatable: {cpu: 4, memory: 8Gi, pods: 110}
---
apiVersion: v1
kind: Node
metadata: {name: spot-1}
spec:
  taints: [{key: spot, effect: NoSchedule}]
status:
  allocatable: {cpu: 4, memory: 8Gi, pods: 110}
