why: >-
  Each message is about the pod that was described above it.
input: |2
  Two pods are pending.
  `kubectl describe pod metrics-0 -n watch`
  > 0/1 nodes are available: 1 node(s) had untolerated taint {node.kubernetes.io/disk-pressure: }.

  And describe for the other pod node-exporter-q4s99
  > 0/1 nodes are available: 1 node(s) didn't have free ports for the requested pod ports.
subject: "metrics-0"
cause: ["node-not-ready"]
says: ["node-exporter-q4s99 does not fit"]
