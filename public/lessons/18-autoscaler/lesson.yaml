title: Why the autoscaler adds no node
cause: node-pool
challenge: Make `general` launch a node for `render`, by editing its list of instance types and its limits. Two things are in the way. Keep a `cpu` limit, of at most 16, and see that a pod of 1 CPU, if it came in place of `render`, would get a node of at most 2 CPUs.
hints:
- How much of a 4-CPU node is left for pods?
- Which is the smallest type that holds `render`? Does that fit within the limit?
- Add `m5.2xlarge` to the types, and raise the limit to 16.
goal:
  yours:
  - {kind: NodePool, names: [general], fields: [spec.limits, spec.template.spec.requirements.0.values]}
  trials:
  - must: [{pods: render}]
  - when: '`system` is full, and `render` asks for just one CPU'
    change:
      Deployment/render: {spec: {template: {spec: {containers: {"0": {resources: {requests: {cpu: "1"}}}}}}}}
    fill: {system: {cpu: "2"}}
    most_cores: 2
    must: [{pods: render, because: A small pod should get a small node.}]
  - when: someone scales `render` to 30 replicas
    change:
      Deployment/render: {spec: {replicas: 30}}
    most_cores: 16
    must: [{pods: render, at_least: 1}]
  - when: someone scales `render` to 30 replicas of one CPU
    change:
      Deployment/render: {spec: {replicas: 30, template: {spec: {containers: {"0": {resources: {requests: {cpu: "1"}}}}}}}}
    most_cores: 16
    most_cpu_limit: 16
    must: [{pods: render, at_least: 1}]
