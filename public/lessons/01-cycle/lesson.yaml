title: The scheduling cycle
cause: fits
challenge: Get `web` onto the node `small`, by changing that node's `allocatable` (what it offers to pods) and nothing else. It must pass the filter, and then outscore `roomy` by having more cores to spare.
hints:
- To pass the filter, a node needs the 3 cores that `web` requests.
- Among the nodes that pass the filters, the one with the most room left scores best.
- Under `small`, raise `cpu` in `allocatable` above what the others have.
goal:
  lands_on: small
  unchanged:
  - object: Pod
    because: Leave the pods as they are.
  - object: Node/busy
    because: Change only `small`.
  - object: Node/roomy
    because: Change only `small`.
