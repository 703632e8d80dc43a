title: Scoring
cause: fits
challenge: Money is short. With preferences alone, make `render` choose a spot node whenever one has room, and an SSD node as its second choice.
hints:
- Which preference does `cheap` match?
- Swap the two weights.
goal:
  yours:
  - {kind: Pod, names: [render], fields: [spec.affinity.nodeAffinity.preferredDuringSchedulingIgnoredDuringExecution]}
  trials:
  - must: [{pods: render, "on": [cheap], because: It should choose the spot node.}]
  - when: '`cheap` is replaced by a spot node that has just enough room'
    change:
      Node/cheap: null
      Node/cheap-2: {like: cheap}
    fill: {cheap-2: {cpu: "3"}}
    must: [{pods: render, "on": [cheap-2], because: 'The preference must match any spot node, and be clear enough to beat the scores for free room.'}]
  - when: '`cheap` is full'
    fill: {cheap: {cpu: "3"}}
    must: [{pods: render, "on": [fast], because: An SSD node should still be its second choice.}]
  - when: '`cheap` is full, and an empty node with `disk=hdd` joins'
    change:
      Node/spinning: {like: empty, metadata: {labels: {disk: hdd}}}
    fill: {cheap: {cpu: "3"}}
    must: [{pods: render, "on": [fast], because: Only an SSD should count as its second choice.}]
  - when: a node with `price=on-demand` and no SSD joins
    change:
      Node/dear: {like: empty, metadata: {labels: {price: on-demand}}}
    must: [{pods: render, "on": [cheap], because: It should choose the spot node.}]
  - when: a large, empty SSD node joins, while `cheap` has just enough room
    change:
      Node/huge: {like: empty, metadata: {labels: {disk: ssd}}, status: {allocatable: {cpu: "448", memory: 12Ti}}}
    fill: {cheap: {cpu: "2"}}
    must: [{pods: render, "on": [cheap], because: Only the ratio of the weights counts. To beat the scores for free room it must be more than two to one.}]
  - when: a large, empty SSD node joins, while `cheap` is short of memory too
    change:
      Node/huge: {like: empty, metadata: {labels: {disk: ssd}}, status: {allocatable: {cpu: "448", memory: 12Ti}}}
    fill: {cheap: {cpu: "2", memory: 15Gi}}
    must: [{pods: render, "on": [cheap], because: Only the ratio of the weights counts. To beat the scores for free room it must be more than two to one.}]
  - when: '`cheap` stays a spot node, and has other labels'
    stranger: {matching: node-preferences, of: render, besides: [price], put_on: [Node/cheap]}
    must: [{pods: render, "on": [cheap], because: Any spot node should come first.}]
  - when: '`empty` is another node that is not spot'
    stranger: {matching: node-preferences, of: render, unlike: price=spot, put_on: [Node/empty]}
    must: [{pods: render, "on": [cheap], because: Only a spot node should come first.}]
  - when: '`cheap` is full, and `empty` is another node that is neither spot nor SSD'
    fill: {cheap: {cpu: "3"}}
    stranger: {matching: node-preferences, of: render, unlike: 'price=spot,disk=ssd', put_on: [Node/empty]}
    must: [{pods: render, "on": [fast], because: Only an SSD should count as its second choice.}]
  - when: '`cheap` has just enough room, `empty` is enormous, and the nodes have other labels'
    change: &enormous
      Node/empty: {status: {allocatable: {cpu: "448", memory: 12Ti}}}
    fill: {cheap: {cpu: "2"}}
    contest: {of: render, favourite: cheap, with: price=spot, rival: empty, without: [price=spot]}
    must: [{pods: render, "on": [cheap], because: 'Any spot node must lead any other, and clearly enough to beat the scores for free room: by more than two to one.'}]
  - when: '`cheap` is full, `fast` has just enough room, `empty` is enormous, and the nodes have other labels'
    change: *enormous
    fill: {cheap: {cpu: "3"}, fast: {cpu: "1"}}
    contest: {of: render, favourite: fast, with: disk=ssd, rival: empty, without: [price=spot, disk=ssd]}
    must: [{pods: render, "on": [fast], because: Any SSD node should be its second choice.}]
  - when: '`cheap` is full, and `fast` keeps its SSD but has other labels'
    fill: {cheap: {cpu: "3"}}
    stranger: {matching: node-preferences, of: render, besides: [price=spot, disk], put_on: [Node/fast]}
    must: [{pods: render, "on": [fast], because: Any SSD node should be its second choice.}]
