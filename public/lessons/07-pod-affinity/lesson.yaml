title: Pod affinity and anti-affinity
cause: pod-anti-affinity
challenge: Make `cache-3` fit, while still requiring that no two caches share a node. Other pods may share one with a cache.
hints:
- There are three caches, and how many zones?
- Make the domain smaller.
- Use `kubernetes.io/hostname` as the `topologyKey`.
goal:
  yours:
  - {kind: Pod, names: [cache-3], fields: [spec.affinity.podAntiAffinity]}
  trials:
  - must: [{pods: cache-3, "on": [node-c], because: Only `node-c` has no cache yet.}]
  - when: '`node-c` is full'
    fill: {node-c: {cpu: "4"}}
    must:
    - {pods: cache-3, at_most: 0, because: 'Two caches now share a node, so your rule does not keep them apart.'}
  - when: a pod of another app runs on `node-c`
    fill: {node-c: {cpu: "1"}}
    stranger: {matching: pod-selectors, of: cache-3, unlike: app=cache, put_on: [Pod/other-on-node-c]}
    must: [{pods: cache-3, "on": [node-c], because: The rule should be about caches alone.}]
  - when: a fourth cache follows
    change:
      Pod/cache-4: {like: cache-3}
    must: [{pods: cache, at_least: 3, at_most: 3, because: Three nodes can hold only three caches.}]
  - when: '`node-c` is full, and `cache-1` has one more label'
    fill: {node-c: {cpu: "4"}}
    stranger: {matching: pod-selectors, of: cache-3, besides: [app], put_on: [Pod/cache-1]}
    must: [{pods: cache-3, at_most: 0, because: That is still a cache.}]
  - when: the nodes have the labels that most nodes do, for one region and one system
    change:
      Node/node-a: &usual {metadata: {labels: {topology.kubernetes.io/region: eu, kubernetes.io/os: linux, kubernetes.io/arch: amd64, node.kubernetes.io/instance-type: large}}}
      Node/node-b: *usual
      Node/node-c: *usual
    must: [{pods: cache-3, "on": [node-c], because: Only a node is to be kept to one cache.}]
  - when: the nodes are in one region and have one system, and a pod of another app runs on `node-a`
    change: {Node/node-a: *usual, Node/node-b: *usual, Node/node-c: *usual}
    fill: {node-a: {cpu: "1"}}
    stranger: {matching: pod-selectors, of: cache-3, unlike: app=cache, put_on: [Pod/other-on-node-a]}
    must: [{pods: cache-3, "on": [node-c], because: The rule should be about caches alone.}]
