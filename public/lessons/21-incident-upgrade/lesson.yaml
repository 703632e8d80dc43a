title: The morning after the upgrade
cause: node-cordoned
hints:
- The scheduler gives two reasons. Which nodes could ever run this pod?
- Find the zone of the disk, and then the nodes of that zone.
incident:
  culprit: worker-4
  kind: node
  commands:
  - run: kubectl describe pod ledger-0 -n bank
    output: |
      Name:             ledger-0
      Namespace:        bank
      Priority:         0
      Node:             <none>
      Labels:           app=ledger
      Status:           Pending
      Controlled By:    StatefulSet/ledger
      Containers:
        main:
          Image:      example.org/ledger:14
          Requests:
            cpu:        2
            memory:     4Gi
      Conditions:
        Type           Status
        PodScheduled   False
      Volumes:
        data:
          Type:       PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)
          ClaimName:  data-ledger-0
          ReadOnly:   false
      QoS Class:       Burstable
      Node-Selectors:  <none>
      Tolerations:     node.kubernetes.io/not-ready:NoExecute op=Exists for 300s
                       node.kubernetes.io/unreachable:NoExecute op=Exists for 300s
      Events:
        Type     Reason            Age                 From               Message
        ----     ------            ----                ----               -------
        Warning  FailedScheduling  2m (x85 over 7h4m)  default-scheduler  0/5 nodes are available: 2 node(s) were unschedulable, 3 node(s) didn't match PersistentVolume's node affinity. no new claims to deallocate, preemption: 0/5 nodes are available: 5 Preemption is not helpful for scheduling.
  - run: kubectl top nodes
    output: |
      NAME       CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)
      worker-1   3310m        84%      11240Mi         77%
      worker-2   44m          1%       655Mi           4%
      worker-3   1120m        28%      6015Mi          41%
      worker-4   51m          1%       671Mi           4%
      worker-5   980m         25%      5530Mi          38%
  - run: kubectl get pvc -n bank
    output: |
      NAME            STATUS   VOLUME         CAPACITY   ACCESS MODES   STORAGECLASS   VOLUMEATTRIBUTESCLASS   AGE
      data-ledger-0   Bound    pvc-7d1e04b2   200Gi      RWO            ssd            <unset>                 214d
  - run: kubectl describe pv
    decides: Which nodes can reach the disk?
    output: |
      Name:              pvc-7d1e04b2
      Labels:            <none>
      StorageClass:      ssd
      Status:            Bound
      Claim:             bank/data-ledger-0
      Reclaim Policy:    Retain
      Access Modes:      RWO
      VolumeMode:        Filesystem
      Capacity:          200Gi
      Node Affinity:
        Required Terms:
          Term 0:        topology.kubernetes.io/zone in [zone-c]
      Message:
      Source:
          Type:              CSI (a Container Storage Interface (CSI) volume source)
          Driver:            disk.example.org
          VolumeHandle:      disk-7d1e04b2
          ReadOnly:          false
      Events:                <none>
  - run: kubectl get nodes -L topology.kubernetes.io/zone
    decides: Which nodes are in which zone, and in what state?
    output: |
      NAME       STATUS                     ROLES    AGE    VERSION   ZONE
      worker-1   Ready                      <none>   214d   v1.34.3   zone-a
      worker-2   Ready,SchedulingDisabled   <none>   214d   v1.34.3   zone-a
      worker-3   Ready                      <none>   214d   v1.34.3   zone-b
      worker-4   Ready,SchedulingDisabled   <none>   214d   v1.34.3   zone-c
      worker-5   Ready                      <none>   214d   v1.34.3   zone-b
  causes:
  - text: No node has 2 cores free.
    because: The scheduler would then say `Insufficient cpu`. It does not.
  - text: The claim has lost its volume.
    because: A claim without a volume gives a message about unbound claims, and this one is `Bound`.
  - text: There is no node in the disk's zone any more.
    because: Look at the zones again. There is one.
  - text: The only node that can reach the disk is still cordoned.
    right: true
    because: The disk is in `zone-c`, and the script never uncordoned the one node there. Uncordoning the other node would not have helped.
  - text: The upgrade left a node not ready.
    because: Every node is `Ready`. `SchedulingDisabled` means something else.
