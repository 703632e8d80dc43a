why: >-
  A title is no post, so the first to write below it is the reporter.
input: |2
  example/charts
  labels: question
  Issues

  # pod has unbound PersistentVolumeClaims

  ada commented on Feb 13, 2024
  The claim has this event:
  `Normal  FailedBinding  1m  persistentvolume-controller  no persistent volumes available for this claim and no storage class is set`
says: ["has no storage class"]
never: ["another cluster", "running provisioner"]
