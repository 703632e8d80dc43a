why: >-
  Three nodes are selected, and three lack CPU. Most of those that lack memory are not selected.
input: |2
  0/74 nodes are available: 3 Insufficient cpu, 69 Insufficient memory, 71 node(s) didn't match node selector.
says: ["is that on 3 of 74 nodes too little CPU"]
