why: >-
  GKE adds a toleration only for the taint named after the requested resource. The GPU node also has the taint
  team=research, which keeps the pod out.
flags: [cluster.yaml, --complete]
exit: [1]
cause: [taint]
says: [research]
files:
  cluster.yaml: |
    apiVersion: v1
    items:
    - apiVersion: v1
      kind: Node
      metadata:
        name: gke-lab-l4-pool-8b2d4e6f-q9m4
        uid: 8da051b8-fc1e-4f51-a1a4-63159d380d8b
        creationTimestamp: '2025-09-02T08:14:05Z'
        labels:
          kubernetes.io/hostname: gke-lab-l4-pool-8b2d4e6f-q9m4
          kubernetes.io/os: linux
          cloud.google.com/gke-nodepool: l4-pool
          cloud.google.com/gke-accelerator: nvidia-l4
      spec:
        taints:
        - {key: nvidia.com/gpu, value: present, effect: NoSchedule}
        - {key: team, value: research, effect: NoSchedule}
      status:
        allocatable: {cpu: '8', memory: 30Gi, pods: '110', nvidia.com/gpu: '1'}
        conditions:
        - {type: Ready, status: 'True'}
        nodeInfo: {kubeletVersion: v1.33.5-gke.1080000}
    kind: List
    metadata: {resourceVersion: ''}
input: |
  apiVersion: apps/v1
  kind: Deployment
  metadata:
    name: embedder
    namespace: vision
  spec:
    replicas: 1
    selector:
      matchLabels:
        app: embedder
    strategy:
      type: Recreate
    template:
      metadata:
        labels:
          app: embedder
      spec:
        containers:
        - name: embedder
          image: registry.example.org/embedder:1.4
          resources:
            requests:
              cpu: '2'
              memory: 8Gi
              nvidia.com/gpu: '1'
            limits:
              nvidia.com/gpu: '1'
