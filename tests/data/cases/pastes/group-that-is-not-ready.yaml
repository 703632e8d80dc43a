why: >-
  The log line is about one group, and the event shows that another was never tried.
input: |2
  cluster-autoscaler  pod didn't trigger scale-up (it wouldn't fit if a new node is added): 2 node(s) didn't match node selector, 1 not ready for scale-up

  {"log":"Pod web-58bbd85ddf-pbkx9 can't be scheduled on system-z1, predicate checking error: node(s) didn't match node selector; debugInfo=","pid":"1"}
cause: ["autoscaler"]
never: ["even on a new one"]
