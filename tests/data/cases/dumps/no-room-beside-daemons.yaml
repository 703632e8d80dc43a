why: >-
  No packing helps, since a DaemonSet's pods cannot move.
input: |2
  apiVersion: v1
  kind: Pod
  metadata: {name: web}
  spec: {containers: [{name: web, image: web, resources: {requests: {cpu: 3}}}]}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: a}
  status: {allocatable: {cpu: 3, pods: 110}}
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: agent-a, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: u, controller: true}]}
  spec: {nodeName: a, containers: [{name: agent, image: agent, resources: {requests: {cpu: 1}}}]}
  ---
  apiVersion: v1
  kind: Node
  metadata: {name: b}
  status: {allocatable: {cpu: 3, pods: 110}}
  ---
  apiVersion: v1
  kind: Pod
  metadata: {name: agent-b, ownerReferences: [{apiVersion: apps/v1, kind: DaemonSet, name: agent, uid: u, controller: true}]}
  spec: {nodeName: b, containers: [{name: agent, image: agent, resources: {requests: {cpu: 1}}}]}
flags: ["--complete"]
says: ["Beside its DaemonSet pods"]
never: ["fragmented"]
