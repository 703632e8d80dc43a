why: >-
  Two nodes that are not ready do not explain a hundred.
input: |2
    Warning  FailedScheduling  11m  default-scheduler  0/108 nodes are available: 2 node(s) were not rea
says: ["cut off"]
never: ["The fault is with the node"]
