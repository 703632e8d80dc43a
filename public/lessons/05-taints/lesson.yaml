title: Taints and tolerations
cause: fits
challenge: Make `trainer` run on the nodes of the `ml` pool and nowhere else. Of the taints that keep pods out, it should still get past only `dedicated=ml`.
hints:
- The toleration opens the door. What would close the other doors?
- '`ml-node` has the label `pool=ml`.'
- 'Add `nodeSelector: {pool: ml}` to the `spec` of the pod.'
goal:
  yours:
  - {kind: Pod, names: [trainer], fields: [spec.nodeSelector, spec.affinity.nodeAffinity, spec.tolerations]}
  trials:
  - must: [{pods: trainer, "on": [ml-node], because: It belongs in the `ml` pool.}]
  - when: '`ml-node` is replaced by `ml-node-2`'
    change:
      Node/ml-node: null
      Node/ml-node-2: {like: ml-node}
    must: [{pods: trainer, "on": [ml-node-2], because: Any node of the pool should do.}]
  - when: '`ml-node` is full, and `general` is another node outside the pool'
    fill: {ml-node: {cpu: "4"}}
    stranger: {matching: node-selectors, of: trainer, unlike: pool=ml, put_on: [Node/general]}
    must: [{pods: trainer, at_most: 0, because: It must wait for a node of the `ml` pool.}]
  - when: '`ml-node` gets a taint for another purpose'
    stranger: {matching: tolerations, of: trainer, unlike: dedicated=ml, put_on: [Node/ml-node]}
    must: [{pods: trainer, at_most: 0, because: It should get past `dedicated=ml` and no other such taint.}]
  - when: '`ml-node` stays in the pool, and has other labels'
    stranger: {matching: node-selectors, of: trainer, besides: [pool], put_on: [Node/ml-node]}
    must: [{pods: trainer, because: Any node of the pool should do.}]
