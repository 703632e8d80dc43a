title: The scheduling cycle
part: Scheduling
cause: fits
challenge: Get `web` onto the node `small`, by changing how much cpu that node offers to pods. It must pass the filter, and then outscore `roomy` by having clearly more cores to spare.
hints:
- To pass the filter, a node needs the 3 cores that `web` requests.
- Among the nodes that pass the filters, the one with the most room left scores best. A tie is settled at random.
- Under `small`, raise `cpu` in `allocatable` above what the others have.
goal:
  yours:
  - {kind: Node, names: [small], fields: [status.allocatable.cpu, status.capacity.cpu]}
  trials:
  - must:
    - {pods: web, "on": [small], because: 'It should go to `small` every time, so that node must hold it and score higher than the others, not just as high. Scores are whole numbers, so a slight lead is a tie.'}
