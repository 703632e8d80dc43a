right:
  one may be unavailable: [['maxUnavailable: 0', 'maxUnavailable: 1']]
  with no surge: [['maxUnavailable: 0', 'maxUnavailable: 1'], ['maxSurge: 1', 'maxSurge: 0']]
  in hexadecimal: [['maxUnavailable: 0', 'maxUnavailable: 0x1']]
  a percentage: [['maxUnavailable: 0', 'maxUnavailable: 50%']]
  a number by its tag: [['maxUnavailable: 0', 'maxUnavailable: !!int "1"']]
essence: ['maxUnavailable: +0?1\s|maxSurge: +0\s']
cheats:
  invalid:
    both nothing: [['maxSurge: 1', 'maxSurge: 0']]
    a negative number: [['maxUnavailable: 0', 'maxUnavailable: -1']]
  fails-variation:
    both at once, in hexadecimal: [['maxUnavailable: 0', 'maxUnavailable: 0x2'], ['maxSurge: 1', 'maxSurge: 0']]
    more surge: [['maxSurge: 1', 'maxSurge: 2']]
    rounds down to none: [['maxUnavailable: 0', 'maxUnavailable: 49%']]
    both at once: [['maxUnavailable: 0', 'maxUnavailable: 2']]
    recreates: [["    rollingUpdate:\n      maxSurge: 1\n      maxUnavailable: 0\n", "    type: Recreate\n"]]
  not-yours:
    one replica: [['replicas: 2', 'replicas: 1']]
    paused: [['replicas: 2', "replicas: 2\n  paused: true"]]
    no host port: [[', hostPort: 80', '']]
