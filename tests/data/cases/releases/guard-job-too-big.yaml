why: >-
  The Job is not suspended and asks for 16 CPUs where the node has 4. It must be reported, with a fix.
flags: [cluster.yaml, --complete]
exit: [1]
subject: reindex
cause: [insufficient-resource]
files:
  cluster.yaml: |
    apiVersion: v1
    items:
    - apiVersion: v1
      kind: Node
      metadata:
        name: node-a
        uid: 6cec8a5b-b33a-485c-afde-09a76ebeca4c
        creationTimestamp: '2025-09-02T08:14:05Z'
        labels: {kubernetes.io/hostname: node-a, kubernetes.io/os: linux}
      spec: {}
      status:
        allocatable: {cpu: '4', memory: 16Gi, pods: '110'}
        conditions:
        - {type: Ready, status: 'True'}
    kind: List
    metadata: {resourceVersion: ''}
input: |
  apiVersion: batch/v1
  kind: Job
  metadata:
    name: reindex
    namespace: ops
  spec:
    suspend: false
    template:
      spec:
        containers:
        - name: reindex
          image: registry.example.org/reindex:1.4
          resources:
            requests:
              cpu: '16'
              memory: 8Gi
        restartPolicy: Never
