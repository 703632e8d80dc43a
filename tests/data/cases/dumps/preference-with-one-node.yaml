why: >-
  With one node nothing is scored, so the preference is never parsed.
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
flags: ["--complete"]
outcome: ["schedulable"]
