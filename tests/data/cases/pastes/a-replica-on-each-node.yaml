why: >-
  With three replicas on three nodes, the default strategy has nowhere to put the fourth pod.
input: |2
  After I changed the image, the new pod is pending.
  ```
  apiVersion: apps/v1
  kind: Deployment
  metadata: {name: web}
  spec:
    replicas: 3
    selector: {matchLabels: {app: web}}
    template:
      metadata: {labels: {app: web}}
      spec:
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - {labelSelector: {matchLabels: {app: web}}, topologyKey: kubernetes.io/hostname}
        containers: [{name: web, image: web}]
  ```
  Warning  FailedScheduling  25m  default-scheduler  0/3 nodes are available: 3 node(s) didn't match pod anti-affinity rules.
says: ["maxUnavailable: 1"]
