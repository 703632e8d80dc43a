why: >-
  The later event ends the story, though its message is cut.
input: |2
  I applied this, and the pod is stuck:
  ```
  apiVersion: v1
  kind: Pod
  metadata: {name: volume-test, namespace: default}
  spec:
    containers: [{name: main, image: web}]
  ```
    Warning  FailedScheduling  30s  default-scheduler  0/2 nodes are available: 2 pod has unbound immediate PersistentVolumeClaims.
    Normal   Scheduled         26s  default-scheduler  Succ
outcome: ["already-scheduled"]
