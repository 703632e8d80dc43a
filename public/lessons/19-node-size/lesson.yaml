title: Choosing a node size
cause: insufficient-resource
predict:
  ask: Each node has 15 cores, and runs an `agent` of 1. `node-a` is lost. How many pods of `worker` run in the end?
  pods: worker
  lose: [node-a]
challenge: Choose other nodes, with no more than 30 cores in all (by `capacity`, if you give one), so that all six workers run after the loss of any one node. Every node must run its `agent`.
hints:
- A node holds one agent and a whole number of workers. Which sizes strand nothing?
- Without its largest node, the cluster must still have room for six workers.
- Try three nodes of 10 cores, or four of 7.
goal:
  yours:
  - {kind: Node, names: [node-a, node-b], fields: [metadata.labels, status.allocatable, status.capacity], removable: true}
  - {kind: Node, most: 20, fields: [metadata.labels, status.allocatable, status.capacity]}
  trials:
  - most_cores: 30
    lose_each_node: true
    must: [{pods: worker, because: 'Each node first gives 1 core to its `agent`, which has the higher priority, and then holds only whole workers.'}, {pods: agent, because: Every node must run its `agent`.}]
