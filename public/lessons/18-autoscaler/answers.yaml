right:
  a larger type and a higher limit: [&limit ['cpu: "4"', 'cpu: "16"'], &type ['m5.xlarge]', 'm5.xlarge, m5.2xlarge]']]
  a limit on memory too: [['cpu: "4"', "cpu: 16\n    memory: 64Gi"], *type]
  an outdated small type: [*limit, ['[m5.large, m5.xlarge]', '[t2.large, m5.2xlarge]']]
  a limit of one node: [['cpu: "4"', 'cpu: 8'], *type]
essence: ['limits:\s+cpu: +"?([89]|1[0-6])"?\s', 'm5\.large\b[^\]]*m5\.2xlarge\b']
cheats:
  fails:
    only the limit: [*limit]
    only the type: [*type]
  fails-variation:
    a limit on memory alone: [['cpu: "4"', 'memory: 64Gi'], *type]
    one CPU too many: [['cpu: "4"', 'cpu: 17'], *type]
    no limit: [["  limits:\n    cpu: \"4\"\n", ''], *type]
    a limit that is too high: [['cpu: "4"', 'cpu: "20"'], *type]
    only large nodes: [*limit, ['[m5.large, m5.xlarge]', '[m5.2xlarge]']]
  invalid:
    a fraction without quotes: [['cpu: "4"', 'cpu: 8.5'], *type]
    a number among the types: [*limit, ['m5.xlarge]', 'm5.2xlarge, 5]']]
  not-yours:
    a smaller pod: [['requests: {cpu: "4"}', 'requests: {cpu: "3"}']]
