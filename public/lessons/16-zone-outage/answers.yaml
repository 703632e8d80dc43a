right:
  honours taints: [&honor ["      - maxSkew: 1\n", "      - maxSkew: 1\n        nodeTaintsPolicy: Honor\n"]]
  a skew of two: [['maxSkew: 1', 'maxSkew: 2']]
  a whole number with a point: [['maxSkew: 1', 'maxSkew: 2.0']]
essence:
- 'maxSkew: +(0?1\s+nodeTaintsPolicy: +Honor|2)\s'
- 'topologyKey: +topology.kubernetes.io/zone\s+whenUnsatisfiable: +DoNotSchedule\s+labelSelector:\s+matchLabels: +\{ *app: +web *\}'
cheats:
  fails:
    still three zones: [*honor, ['nodeTaintsPolicy: Honor', "nodeTaintsPolicy: Honor\n        minDomains: 3"]]
  fails-variation:
    only a preference: [['DoNotSchedule', 'ScheduleAnyway']]
    a skew that allows all: [['maxSkew: 1', 'maxSkew: 3']]
    one to a system too: [*honor, ["      containers:", "      affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: kubernetes.io/os, labelSelector: {matchLabels: {app: web}}}]}}\n      containers:"]]
    over nodes: [*honor, ['topologyKey: topology.kubernetes.io/zone', 'topologyKey: kubernetes.io/hostname']]
    any app: [*honor, ["labelSelector:\n          matchLabels: {app: web}", "labelSelector:\n          matchExpressions: [{key: app, operator: Exists}]"]]
  not-yours:
    two replicas: [['replicas: 3', 'replicas: 2']]
