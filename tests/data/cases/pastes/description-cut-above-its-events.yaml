why: >-
  The events would settle it, so the answer asks for them.
input: |2
  Name:         web-0
  Namespace:    shop
  Node:         <none>
  Labels:       app=web
  Status:       Pending
  Conditions:
    Type           Status
    PodScheduled   False
  QoS Class:       BestEffort
says: ["describe pod web-0"]
