right:
  the weights swapped: [['weight: 80', 'weight: 10'], ['weight: 20', 'weight: 90']]
  a low weight for the disk: [['weight: 80', 'weight: 5']]
  a bonus for both:
  - ['weight: 20', 'weight: 100']
  - - '- weight: 80'
    - "- {weight: 50, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}, {key: price, operator: In, values: [spot]}]}}\n      - weight: 30"
  a narrower lead: [['weight: 80', 'weight: 30'], ['weight: 20', 'weight: 70']]
essence: ['weight: +([1-9]|[1-6]\d)\s[^\]]*disk[^\]]*ssd', 'weight: +([2-9]\d|100)\s[^\]]*price[^\]]*spot']
cheats:
  fails-variation:
    more than spot: [['weight: 20', 'weight: 100'], ['weight: 80', 'weight: 40'], ['values: [spot]', 'values: [spot, reserved]']]
    more than SSDs: [['weight: 20', 'weight: 100'], ['weight: 80', 'weight: 40'], ['operator: In, values: [ssd]}', "operator: Exists}\n          - {key: disk, operator: NotIn, values: [hdd]}"]]
    only some SSDs: [['weight: 20', 'weight: 100'], ['weight: 80', 'weight: 40'], ['values: [ssd]}', "values: [ssd]}\n          - {key: zone, operator: DoesNotExist}"]]
    only SSDs without a price: [['weight: 20', 'weight: 100'], ['weight: 80', 'weight: 30'], ['values: [ssd]}', "values: [ssd]}\n          - {key: price, operator: DoesNotExist}"]]
    no credit for a spot node with an SSD: [['weight: 80', 'weight: 30'], ['weight: 20', 'weight: 100'], ['values: [spot]}', "values: [spot]}\n          - {key: disk, operator: NotIn, values: [ssd]}"]]
    too narrow a lead, in two parts:
    - ['weight: 20', 'weight: 100']
    - - '- weight: 80'
      - "- {weight: 20, preference: {matchExpressions: [{key: disk, operator: In, values: [ssd]}, {key: gpu, operator: Exists}]}}\n      - weight: 40"
    just two to one: [['weight: 20', 'weight: 100'], ['weight: 80', 'weight: 50']]
    too narrow a lead for the second choice:
    - ['weight: 20', 'weight: 100']
    - - '- weight: 80'
      - "- {weight: 20, preference: {matchExpressions: [{key: disk, operator: In, values: [hdd]}]}}\n      - weight: 40"
    too narrow a lead: [['weight: 20', 'weight: 100']]
    only some spot nodes: [['weight: 80', 'weight: 10'], ['weight: 20', 'weight: 90'], ['values: [spot]}', "values: [spot]}\n          - {key: disk, operator: DoesNotExist}"]]
    no second choice: [['values: [ssd]', 'values: [banana]']]
    any disk: [['weight: 80', 'weight: 40'], ['weight: 20', 'weight: 100'], ['operator: In, values: [ssd]', 'operator: Exists']]
    any price: [['weight: 80', 'weight: 10'], ['weight: 20', 'weight: 90'], ['operator: In, values: [spot]', 'operator: Exists']]
  invalid:
    a weight out of range: [['weight: 20', 'weight: 500']]
    a value that the scheduler cannot parse: [['weight: 80', 'weight: 10'], ['weight: 20', 'weight: 90'], ['values: [spot]', 'values: [spot, Spot Instance]']]
    a weight of nothing: [['weight: 80', 'weight: 0']]
  not-yours:
    a request that only cheap can serve: [['cpu: "1"', 'cpu: "3"']]
    a selector: [["  containers:\n", "  nodeSelector: {price: spot}\n  containers:\n"]]
