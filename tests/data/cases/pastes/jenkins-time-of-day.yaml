why: >-
  Jenkins puts the time of day before each line.
input: |2
  07:24:22  Name:         agent-drp74
  07:24:22  Namespace:    ci
  07:24:22  Node:         <none>
  07:24:22  Labels:       app=agent
  07:24:22  Status:       Pending
  07:24:22  Events:
  07:24:22    Type     Reason            Age  From               Message
  07:24:22    Warning  FailedScheduling  30s  default-scheduler  0/2 nodes are available: 2 Too many pods.
cause: ["too-many-pods"]
subject: "ci/agent-drp74"
