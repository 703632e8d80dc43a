why: >-
  The API server takes `Gt 8Gi`, and kube-scheduler 1.34.3 then fails each cycle in which it has two nodes to score.
input: |2
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec:
    affinity:
      nodeAffinity:
        preferredDuringSchedulingIgnoredDuringExecution:
        - {weight: 1, preference: {matchExpressions: [{key: memory, operator: Gt, values: [8Gi]}]}}
    containers: [{name: web, image: web}]
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  status: {allocatable: {cpu: 4, pods: 110}}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: b}
  status: {allocatable: {cpu: 4, pods: 110}}
flags: ["--complete"]
outcome: ["unschedulable"]
cause: ["invalid-preference"]
never: ["nodes are available"]
