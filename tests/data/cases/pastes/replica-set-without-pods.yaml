why: >-
  It has made no pod, so its own events come before any node.
input: |2
  Name:           console-58b7dc8856
  Namespace:      storage
  Selector:       app=console
  Labels:         app=console
  Controlled By:  Deployment/console
  Replicas:       0 current / 1 desired
  Pods Status:    0 Running / 0 Waiting / 0 Succeeded / 0 Failed
  Pod Template:
    Labels:  app=console
    Containers:
     console:
      Image:  console:1
says: ["describe replicaset console-58b7dc8856"]
