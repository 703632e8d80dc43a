title: Too large for an idle cluster
cause: insufficient-resource
hints:
- Compare what the Deployment asks for with what the pod does.
- What can add a request to a pod on its way in?
incident:
  culprit: sane-defaults
  kind: limitrange
  namespace: media
  commands:
  - run: kubectl top nodes
    output: |
      NAME     CPU(cores)   CPU(%)   MEMORY(bytes)   MEMORY(%)
      node-1   212m         5%       2210Mi          15%
      node-2   180m         4%       1984Mi          13%
  - run: kubectl get deployment thumbs -n media -o yaml
    output: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: thumbs
        namespace: media
        uid: 0b1c6f0e-52a7-4d39-9c55-1f8e2b7a4c10
      spec:
        replicas: 1
        selector:
          matchLabels:
            app: thumbs
        template:
          metadata:
            labels:
              app: thumbs
          spec:
            containers:
            - image: example.org/thumbs:7
              name: main
              resources: {}
      status:
        replicas: 1
        unavailableReplicas: 1
  - run: kubectl describe pod -l app=thumbs -n media
    output: |
      Name:             thumbs-7b9c5d6f48-q2v8l
      Namespace:        media
      Priority:         0
      Node:             <none>
      Labels:           app=thumbs
                        pod-template-hash=7b9c5d6f48
      Annotations:      kubernetes.io/limit-ranger: LimitRanger plugin set: cpu request for container main; cpu limit for container main
      Status:           Pending
      Controlled By:    ReplicaSet/thumbs-7b9c5d6f48
      Containers:
        main:
          Image:      example.org/thumbs:7
          Limits:
            cpu:  4
          Requests:
            cpu:  4
      Conditions:
        Type           Status
        PodScheduled   False
      QoS Class:       Burstable
      Node-Selectors:  <none>
      Tolerations:     node.kubernetes.io/not-ready:NoExecute op=Exists for 300s
                       node.kubernetes.io/unreachable:NoExecute op=Exists for 300s
      Events:
        Type     Reason            Age                From               Message
        ----     ------            ----               ----               -------
        Warning  FailedScheduling  3m (x7 over 33m)   default-scheduler  0/2 nodes are available: 2 Insufficient cpu. no new claims to deallocate, preemption: 0/2 nodes are available: 2 Preemption is not helpful for scheduling.
  - run: kubectl describe nodes
    decides: How much does a node offer, and how much of that is reserved?
    output: |
      Name:               node-1
      Roles:              <none>
      Labels:             kubernetes.io/hostname=node-1
      Taints:             <none>
      Unschedulable:      false
      Allocatable:
        cpu:     3920m
        memory:  14Gi
        pods:    110
      Allocated resources:
        (Total limits may be over 100 percent, i.e., overcommitted.)
        Resource  Requests     Limits
        --------  --------     ------
        cpu       450m (11%)   0 (0%)
        memory    1Gi (7%)     2Gi (14%)
      Events:     <none>


      Name:               node-2
      Roles:              <none>
      Labels:             kubernetes.io/hostname=node-2
      Taints:             <none>
      Unschedulable:      false
      Allocatable:
        cpu:     3920m
        memory:  14Gi
        pods:    110
      Allocated resources:
        (Total limits may be over 100 percent, i.e., overcommitted.)
        Resource  Requests     Limits
        --------  --------     ------
        cpu       350m (8%)    0 (0%)
        memory    1Gi (7%)     2Gi (14%)
      Events:     <none>
  - run: kubectl describe quota -n media
    output: |
      Name:         media-cap
      Namespace:    media
      Resource      Used  Hard
      --------      ----  ----
      requests.cpu  4     20
  - run: kubectl describe limitrange -n media
    decides: Where does the pod's request come from?
    output: |
      Name:       sane-defaults
      Namespace:  media
      Type        Resource  Min  Max  Default Request  Default Limit  Max Limit/Request Ratio
      ----        --------  ---  ---  ---------------  -------------  -----------------------
      Container   cpu       -    -    4                4              -
  causes:
  - text: Other pods have reserved the nodes, and do not use what they reserve.
    because: That is the usual cause, but here the requests on each node come to less than half a core.
  - text: The Deployment asks for cores where it means millicores.
    because: The Deployment asks for nothing at all.
  - text: The namespace has used up what it may request.
    because: A quota refuses a pod before it exists. This pod exists.
  - text: The namespace gives the pod a request that no node can meet.
    right: true
    because: The LimitRange gives 4 cores to each container that names no request, and a 4-core node offers only `3920m`. The Deployment could also state its own request and limit.
  - text: There is enough cpu in total, but it is split between the nodes.
    because: Even an empty node would be too small. And why does a tiny pod need that much?
