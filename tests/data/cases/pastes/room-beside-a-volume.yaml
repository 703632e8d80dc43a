why: >-
  The node that lacks CPU was never held against the volume, so room there may be all that it takes.
input: |2
  0/3 nodes are available: 1 Insufficient cpu, 2 node(s) had volume node affinity conflict.
says: ["If a node there lacks room"]
never: ["without its data"]
