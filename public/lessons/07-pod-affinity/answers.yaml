right:
  by hostname: [&host ['topologyKey: topology.kubernetes.io/zone', 'topologyKey: kubernetes.io/hostname']]
  with expressions: [*host, ['matchLabels: {app: cache}', 'matchExpressions: [{key: app, operator: In, values: [cache]}]']]
  with its own namespace named: [*host, ["        labelSelector:", "        namespaces: [default]\n        labelSelector:"]]
  the zone as a preference:
  - *host
  - - "    podAntiAffinity:\n"
    - "    podAntiAffinity:\n      preferredDuringSchedulingIgnoredDuringExecution:\n      - {weight: 50, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone, labelSelector: {matchLabels: {app: cache}}}}\n"
essence: ['requiredDuringSchedulingIgnoredDuringExecution:\s+- +topologyKey: +kubernetes.io/hostname\s+labelSelector:\s+matchLabels: +\{ *app: +cache *\}']
cheats:
  fails-variation:
    another app in another namespace: [*host, ["{app: cache}\n  containers", "{app: cache}\n      - {topologyKey: kubernetes.io/hostname, labelSelector: {}, namespaces: [shop]}\n  containers"]]
    another app in chosen namespaces: [*host, ["{app: cache}\n  containers", "{app: cache}\n      - {topologyKey: kubernetes.io/hostname, labelSelector: {}, namespaceSelector: {matchLabels: {team: a}}}\n  containers"]]
    one to a region too: [*host, ["{app: cache}\n  containers", "{app: cache}\n      - {topologyKey: topology.kubernetes.io/region, labelSelector: {matchLabels: {app: cache}}}\n  containers"]]
    no other app on the system: [*host, ["{app: cache}\n  containers", "{app: cache}\n      - {topologyKey: kubernetes.io/os, labelSelector: {matchLabels: {app: db}}}\n  containers"]]
    one Backspace: [['topologyKey: topology.kubernetes.io/zone', 'topologyKey: topology.kubernetes.io/zon']]
    a key that no node has: [['topologyKey: topology.kubernetes.io/zone', 'topologyKey: banana']]
    another namespace: [["        labelSelector:", "        namespaces: [other]\n        labelSelector:"]]
    other pods: [*host, ['matchLabels: {app: cache}', 'matchLabels: {app: cash}']]
    one app too many: [*host, ['matchLabels: {app: cache}', 'matchExpressions: [{key: app, operator: In, values: [cache, db]}]']]
    only some caches: [*host, ['matchLabels: {app: cache}', 'matchExpressions: [{key: app, operator: In, values: [cache]}, {key: tier, operator: DoesNotExist}]']]
    all pods: [*host, ['matchLabels: {app: cache}', 'matchLabels: {}']]
    only a preference:
    - ["requiredDuringSchedulingIgnoredDuringExecution:\n      - topologyKey: topology.kubernetes.io/zone", "preferredDuringSchedulingIgnoredDuringExecution:\n      - weight: 100\n        podAffinityTerm:\n          topologyKey: kubernetes.io/hostname"]
    - ["        labelSelector:\n          matchLabels", "          labelSelector:\n            matchLabels"]
  invalid:
    a label key twice: [*host, ["        labelSelector:", "        matchLabelKeys: [app]\n        labelSelector:"]]
  not-yours:
    no longer a cache: [['labels: {app: cache}', 'labels: {app: other}']]
