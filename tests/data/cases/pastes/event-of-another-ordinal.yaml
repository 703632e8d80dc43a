why: >-
  Anti-affinity comes from the template, so one replica's message speaks for the others.
input: |2
  Two of three stay pending.
  NAME      READY   STATUS    RESTARTS   AGE
  write-0   0/1     Pending   0          85m
  write-1   1/1     Running   0          85m

  kubectl describe pod write-1
  1 node(s) didn't match pod anti-affinity rules.
cause: ["pod-anti-affinity"]
subject: "write-0"
