why: >-
  A migration's target pod always avoids the node of its source, so the selector is what is wrong.
input: |2
  Warning  FailedScheduling  pod/virt-launcher-ledger-x7k2m  0/2 nodes are available: 1 node(s) didn't match pod anti-affinity rules, 1 node(s) didn't match Pod's node affinity/selector.
cause: ["node-selector"]
says: ["KubeVirt adds"]
