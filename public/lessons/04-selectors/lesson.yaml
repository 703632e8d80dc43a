title: Selectors and node affinity
cause: node-selector
challenge: '`db` must never run without `disk=ssd`, but any node with that label will do. Make it fit.'
hints:
- Which nodes have `disk=ssd`? Which are in `west`?
- Remove the zone from the `nodeSelector`.
goal:
  yours:
  - {kind: Pod, names: [db], fields: [spec.nodeSelector, spec.affinity.nodeAffinity]}
  trials:
  - must: [{pods: db, "on": [node-a], because: Only `node-a` has an SSD.}]
  - when: '`node-a` is full'
    fill: {node-a: {cpu: "4"}}
    must: [{pods: db, at_most: 0, because: That node has no SSD. `db` must wait for one that has.}]
  - when: the only SSD is in a new zone, `north`
    change:
      Node/node-a: null
      Node/node-d: {like: node-a, metadata: {labels: {topology.kubernetes.io/zone: north}}}
    must: [{pods: db, "on": [node-d], because: 'It belongs on the SSD, in whichever zone.'}]
  - when: the only SSD is in `west`
    change:
      Node/node-a: {metadata: {labels: {disk: hdd}}}
      Node/node-c: {metadata: {labels: {disk: ssd}}}
    must: [{pods: db, "on": [node-c], because: 'It belongs on the SSD, in whichever zone.'}]
  - when: '`node-a` is gone, and `node-b` is another node without `disk=ssd`'
    change:
      Node/node-a: null
    stranger: {matching: node-selectors, of: db, unlike: disk=ssd, put_on: [Node/node-b]}
    must: [{pods: db, at_most: 0, because: 'Your rule matches more than SSDs. Ask for what you need, and for nothing else.'}]
  - when: '`node-a` keeps its SSD, and has other labels'
    stranger: {matching: node-selectors, of: db, besides: [disk], put_on: [Node/node-a]}
    must: [{pods: db, because: 'Any node with an SSD should do, in any zone.'}]
  - when: '`node-a` has no zone label'
    change:
      Node/node-a: {metadata: {labels: {topology.kubernetes.io/zone: null}}}
    must: [{pods: db, because: Any node with an SSD should do.}]
