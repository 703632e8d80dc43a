right:
  what is free: [['memory: 12Gi', 'memory: 10Gi']]
  what it needs: [['memory: 12Gi', 'memory: 8192Mi']]
  a limit that is the request too: [["requests:\n        memory: 12Gi", "limits:\n        memory: 9Gi"]]
essence: ['nodeSelector: +\{ *pool: +search *\}', 'memory: +([89]Gi|10Gi?)\s']
cheats:
  fails:
    the other pool: [['{pool: search}', '{pool: web}']]
    no pool: [["  nodeSelector: {pool: search}\n", '']]
  fails-variation:
    only nodes without a hostname:
    - ['memory: 12Gi', 'memory: 8Gi']
    - - "  nodeSelector:"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: DoesNotExist}]}]}}}\n  nodeSelector:"
    two terms that each leave some nodes out:
    - ['memory: 12Gi', 'memory: 8Gi']
    - - "  nodeSelector:"
      - "  affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: DoesNotExist}]}, {matchExpressions: [{key: b, operator: DoesNotExist}]}]}}}\n  nodeSelector:"
    a token request: [['memory: 12Gi', 'memory: 1Mi']]
    gigabytes for gibibytes: [['memory: 12Gi', 'memory: 8G']]
    no request: [['memory: 12Gi', 'cpu: 100m']]
  not-yours:
    a smaller neighbour: [['memory: 6Gi}', 'memory: 1Gi}']]
