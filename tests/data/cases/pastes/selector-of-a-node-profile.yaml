why: >-
  The selector says which nodes are tuned, and is no pod's.
input: |2
  Warning  FailedScheduling  7m  default-scheduler  0/1 nodes are available: 1 Too many pods.

  apiVersion: performance.openshift.io/v2
  kind: PerformanceProfile
  metadata:
    name: realtime
  spec:
    nodeSelector:
      node-role.kubernetes.io/worker: ""
cause: ["too-many-pods"]
never: ["realtime", "limited to"]
