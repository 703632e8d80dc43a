title: Reading a FailedScheduling event
cause: insufficient-resource
challenge: Fix the one reason that matters, by changing only `search`. It belongs on any node of its pool, and it needs at least 8Gi of memory to be sure of.
hints:
- Three of the four nodes were never meant for this pod.
- '`search-1` has 16Gi, of which 6Gi are requested.'
goal:
  yours:
  - kind: Pod
    names: [search]
    fields: [spec.containers.*.resources, spec.nodeSelector, spec.affinity.nodeAffinity]
  trials:
  - must: [{pods: search, "on": [search-1], because: It belongs in the pool `search`.}]
  - when: '`search-1` has a little less than 8Gi free'
    fill: {search-1: {memory: "2147483649"}}
    must: [{pods: search, at_most: 0, because: 'It needs 8Gi, on a node of its own pool.'}]
  - when: '`search-1` is replaced by `search-2`'
    change:
      Node/search-1: null
      Node/search-2: {like: search-1}
    must: [{pods: search, "on": [search-2], because: Any node of the pool should do.}]
  - when: '`search-1` is gone, and `web-1` is another node outside the pool'
    change:
      Node/search-1: null
    stranger: {matching: node-selectors, of: search, unlike: pool=search, put_on: [Node/web-1]}
    must: [{pods: search, at_most: 0, because: It belongs in the pool `search`.}]
  - when: '`search-1` stays in the pool, and has other labels'
    stranger: {matching: node-selectors, of: search, besides: [pool], put_on: [Node/search-1]}
    must: [{pods: search, because: Any node of the pool should do.}]
