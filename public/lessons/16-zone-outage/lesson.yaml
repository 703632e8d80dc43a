title: Losing a zone
cause: topology-spread
predict:
  ask: The zone `east` fails for good. How many pods of `web` run an hour later?
  pods: web
  lose: [east-1]
challenge: Make `web` return to three pods after the loss of any one zone. While all zones are up, one zone must never get all three, even if the others are full.
hints:
- Which zone does the constraint want the new pod in?
- The dead nodes have a taint that `web` does not tolerate.
- 'Add `nodeTaintsPolicy: Honor` to the constraint.'
goal:
  yours:
  - {kind: Deployment, names: [web], fields: [spec.template.spec.topologySpreadConstraints, spec.template.spec.affinity.podAntiAffinity], except: [spec.template.spec.topologySpreadConstraints.*.matchLabelKeys]}
  trials:
  - lose: [east-1]
    must: [{pods: web}]
  - when: any other zone is lost
    lose_each_node: true
    must: [{pods: web}]
  - when: '`web` is deployed while only `east`, with three nodes, has room'
    change:
      Node/east-2: {like: east-1}
      Node/east-3: {like: east-1}
    fill: {north-1: {cpu: "4"}, west-1: {cpu: "4"}}
    must: [{pods: web, at_least: 1, at_most: 2, because: One outage would now take all of `web`. A hard rule that counts only the pods of `web` must keep some of them out of any one zone.}]
  - when: '`web` is deployed while only `west` has room'
    fill: {north-1: {cpu: "4"}, east-1: {cpu: "4"}}
    must: [{pods: web, at_least: 1, at_most: 2, because: One outage would now take all of `web`.}]
  - when: '`web` is deployed while another app fills `north` and `west`'
    change:
      Pod/batch-1: {apiVersion: v1, spec: {nodeName: north-1, containers: &idle [{name: main, image: "example.org/batch:1"}]}}
      Pod/batch-2: {apiVersion: v1, spec: {nodeName: west-1, containers: *idle}}
    fill: {north-1: {cpu: "4"}, west-1: {cpu: "4"}}
    stranger:
      matching: pod-selectors
      of: web
      unlike: app=web
      put_on: [Pod/batch-1, Pod/batch-2, Pod/other-on-north-1, Pod/other-on-west-1]
    must: [{pods: web, at_least: 1, at_most: 2, because: 'Your rule counts those pods too, so one outage would take all of `web`.'}]
  - when: the nodes have the labels that most nodes do, for one region and one system
    change: &usual
      Node/east-1: &labels {metadata: {labels: {topology.kubernetes.io/region: eu, kubernetes.io/os: linux, kubernetes.io/arch: amd64, node.kubernetes.io/instance-type: large}}}
      Node/north-1: *labels
      Node/west-1: *labels
    must: [{pods: web}]
  - when: another app runs in every zone, and `east` is lost
    change: *usual
    lose: [east-1]
    fill: {north-1: {cpu: 100m}, west-1: {cpu: 100m}, east-1: {cpu: 100m}}
    stranger: {matching: pod-selectors, of: web, unlike: app=web, put_on: [Pod/other-on-north-1, Pod/other-on-west-1, Pod/other-on-east-1]}
    must: [{pods: web, because: Only the pods of `web` should count.}]
