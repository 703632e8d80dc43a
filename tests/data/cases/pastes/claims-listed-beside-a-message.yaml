why: >-
  The pod's claim is named after it, and the list shows that it has no class.
input: |2
  $ kubectl get pvc
  NAME           STATUS    VOLUME   CAPACITY   ACCESS MODES   STORAGECLASS   AGE
  data-mysql-0   Pending                                                     5m
  $ kubectl describe pod mysql-0 | tail -1
    Warning  FailedScheduling  30s  default-scheduler  0/2 nodes are available: pod has unbound immediate PersistentVolumeClaims.
says: ["has no storage class"]
