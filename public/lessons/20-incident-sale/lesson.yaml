title: Three replicas that never came
part: Incidents
cause: quota
hints:
- Are the missing pods Pending, or do they not exist?
- When a pod cannot be created, the event is on whatever tried to create it.
incident:
  culprit: team-budget
  kind: resourcequota
  namespace: shop
  commands:
  - run: kubectl get pods -n shop -o wide
    output: |
      NAME                        READY   STATUS    RESTARTS   AGE   IP           NODE     NOMINATED NODE   READINESS GATES
      checkout-6c7f9d8b54-4kq2n   1/1     Running   0          6d    10.42.1.17   node-1   <none>           <none>
      checkout-6c7f9d8b54-9xw7p   1/1     Running   0          6d    10.42.2.21   node-2   <none>           <none>
      checkout-6c7f9d8b54-tm5zc   1/1     Running   0          6d    10.42.3.9    node-3   <none>           <none>
  - run: kubectl get nodes
    output: |
      NAME     STATUS                     ROLES    AGE   VERSION
      node-1   Ready                      <none>   88d   v1.34.3
      node-2   Ready                      <none>   88d   v1.34.3
      node-3   Ready                      <none>   88d   v1.34.3
      node-4   Ready,SchedulingDisabled   <none>   88d   v1.34.3
  - run: kubectl top nodes
    output: |
      NAME     CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)
      node-1   1480m        18%      5210Mi          17%
      node-2   1512m        19%      5034Mi          16%
      node-3   1395m        17%      4877Mi          16%
      node-4   61m          0%       702Mi           2%
  - run: kubectl get events -n shop
    decides: What happened when the missing pods were to be made?
    output: |
      LAST SEEN   TYPE      REASON              OBJECT                           MESSAGE
      10m         Normal    ScalingReplicaSet   deployment/checkout              Scaled up replica set checkout-6c7f9d8b54 from 3 to 6
      41s         Warning   FailedCreate        replicaset/checkout-6c7f9d8b54   Error creating: pods "checkout-6c7f9d8b54-h8d4v" is forbidden: exceeded quota: team-budget, requested: requests.cpu=2, used: requests.cpu=6, limited: requests.cpu=7
  - run: kubectl get pdb -n shop
    output: |
      NAME             MIN AVAILABLE   MAX UNAVAILABLE   ALLOWED DISRUPTIONS   AGE
      checkout-floor   3               N/A               0                     88d
  causes:
  - text: The nodes have no room for more pods.
    because: A pod without room would exist, and be Pending. Is any?
  - text: A cordoned node keeps the pods out.
    because: A node is cordoned, but that only matters to a pod that exists and is looking for a node.
  - text: The namespace has used up what it may request.
    right: true
    because: Admission refuses each new pod, so the scheduler never sees one. The quota allows 7 cores, and a fourth pod would make 8.
  - text: A disruption budget holds the Deployment at three.
    because: A disruption budget limits evictions. It has no say when a pod is created.
  - text: The scheduler is not running.
    because: The pods would then exist, and be Pending without events.
