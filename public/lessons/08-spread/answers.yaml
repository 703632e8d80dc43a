right:
  honours taints: [&honor ["  - maxSkew: 1\n", "  - maxSkew: 1\n    nodeTaintsPolicy: Honor\n"]]
  with expressions: [*honor, ['matchLabels: {app: web}', 'matchExpressions: [{key: app, operator: In, values: [web]}]']]
  node affinity leaves the control plane out:
  - - "  containers:\n"
    - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}]}}}\n  containers:\n"
  both names of that role left out:
  - - "  containers:\n"
    - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}, {key: node-role.kubernetes.io/master, operator: DoesNotExist}]}]}}}\n  containers:\n"
  honours taints, and names the control plane too:
  - *honor
  - - "  containers:\n"
    - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [control]}]}]}}}\n  containers:\n"
essence:
- 'maxSkew: +0?1\s+nodeTaintsPolicy: +Honor\s+topologyKey: +kubernetes.io/hostname\s+whenUnsatisfiable: +DoNotSchedule\s'
- 'matchLabels: +\{ *app: +web *\}'
cheats:
  invalid:
    an empty policy: [["    labelSelector:", "    nodeTaintsPolicy: Honor\n    nodeAffinityPolicy: ''\n    labelSelector:"]]
  fails-variation:
    leaves a worker out by name:
    - *honor
    - - "  containers:\n"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: NotIn, values: [worker-1]}]}]}}}\n  containers:\n"
    only some web pods: [["      matchLabels: {app: web}\n", "      matchExpressions: [{key: app, operator: In, values: [web]}, {key: tier, operator: NotIn, values: [canary]}]\n    nodeTaintsPolicy: Honor\n"]]
    a wider skew: [['maxSkew: 1', 'maxSkew: 2']]
    a much wider skew: [['maxSkew: 1', 'maxSkew: 9']]
    a wider skew that honours taints: [*honor, ['maxSkew: 1', 'maxSkew: 2']]
    only a preference: [['DoNotSchedule', 'ScheduleAnyway']]
    other pods: [['matchLabels: {app: web}', 'matchLabels: {app: we}']]
    one app too many: [*honor, ['matchLabels: {app: web}', 'matchExpressions: [{key: app, operator: In, values: [web, db]}]']]
    the hidden node by name:
    - - "  containers:\n"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: NotIn, values: [control, control-2]}]}]}}}\n  containers:\n"
    either of two terms:
    - - "  containers:\n"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: DoesNotExist}]}, {matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}, {key: kubernetes.io/arch, operator: Exists}]}]}}}\n  containers:\n"
    one value of the role:
    - - "  containers:\n"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: NotIn, values: ['']}]}]}}}\n  containers:\n"
    the workers by name:
    - - "  containers:\n"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [worker-1, worker-2]}]}]}}}\n  containers:\n"
  not-yours:
    onto the control plane: [["  containers:\n", "  tolerations: [{operator: Exists}]\n  containers:\n"]]
