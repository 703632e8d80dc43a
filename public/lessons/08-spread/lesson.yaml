title: Topology spread
cause: topology-spread
challenge: Make `web-3` fit on a worker. No worker may ever get more than one `web` pod ahead of another. That must still work as workers and control plane nodes join.
hints:
- How many `web` pods does the emptiest domain have? Can this pod go there?
- 'Add `nodeTaintsPolicy: Honor` to the constraint.'
goal:
  yours:
  - {kind: Pod, names: [web-3], fields: [spec.topologySpreadConstraints, spec.affinity.nodeAffinity]}
  trials:
  - must: [{pods: web-3, "on": [worker-1, worker-2]}]
  - when: '`worker-1` has two `web` pods, and `worker-2` is full'
    change:
      Pod/web-4: {like: web-1}
    fill: {worker-2: {cpu: 3500m}}
    must: [{pods: web-3, at_most: 0, because: 'That makes three against one, and the spread was to stay within one, counting only `web` pods.'}]
  - when: each worker has three `web` pods, and a second control plane node joins
    change:
      Node/control-2: {like: control}
      Pod/web-4: {like: web-1}
      Pod/web-5: {like: web-1}
      Pod/web-6: {like: web-2}
      Pod/web-7: {like: web-2}
    must: [{pods: web-3, because: 'The workers are even, so either should take it.'}]
  - when: '`worker-1` also runs a pod of another app, and `worker-2` is full'
    fill: {worker-1: {cpu: "1"}, worker-2: {cpu: 3500m}}
    stranger: {matching: pod-selectors, of: web-3, unlike: app=web, put_on: [Pod/other-on-worker-1]}
    must: [{pods: web-3, because: Only `web` pods should count.}]
  - when: a third worker joins
    change:
      Node/worker-3: {like: worker-1}
    fill: {worker-3: {cpu: "3"}}
    must: [{pods: web-3, "on": [worker-3], because: The new worker has no `web` pod yet.}]
  - when: '`worker-1` is full, and `worker-2` has other labels'
    fill: {worker-1: {cpu: 3500m}}
    stranger: {matching: node-selectors, of: web-3, besides: [node-role.kubernetes.io/control-plane], put_on: [Node/worker-2]}
    must: [{pods: web-3, because: Any worker should do.}]
  - when: '`worker-1` has two `web` pods with one more label, and `worker-2` is full'
    change:
      Pod/web-4: {like: web-1}
    fill: {worker-2: {cpu: 3500m}}
    stranger: {matching: pod-selectors, of: web-3, besides: [app], put_on: [Pod/web-1, Pod/web-4]}
    must: [{pods: web-3, at_most: 0, because: Those are still `web` pods.}]
  - when: a second control plane node joins, with other labels
    change:
      Node/control-2: {like: control}
    stranger: {matching: node-selectors, of: web-3, put_on: [Node/control-2]}
    must: [{pods: web-3, because: 'Your rule lets that node count as a domain, and it stays empty.'}]
  - when: a control plane node joins whose role label has the value `true`, as on K3s
    change:
      Node/control-2: {like: control, metadata: {labels: {node-role.kubernetes.io/control-plane: "true"}}}
    must: [{pods: web-3, because: 'Your rule lets that node count as a domain, and it stays empty.'}]
