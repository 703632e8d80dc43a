why: >-
  The message cannot be about the cluster as it is listed.
input: |2
  $ kubectl get nodes
  NAME     STATUS   ROLES    AGE   VERSION
  node-1   Ready    <none>   43m   v1.30.1
  $ kubectl get pods
  NAME                   READY   STATUS    RESTARTS   AGE
  web-784b7cc96d-dkh7f   0/1     Pending   0          39m
  I found this in a dump: "message": "no nodes available to schedule pods"
outcome: ["unknown"]
says: ["the input shows 1 node", "describe pod web-784b7cc96d-dkh7f"]
never: ["has no nodes"]
