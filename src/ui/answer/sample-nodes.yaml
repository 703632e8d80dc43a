# Sample nodes, added by podfit. For a real answer, replace them with: kubectl get nodes -o yaml
apiVersion: v1
kind: Node
metadata:
  name: sample-a
  labels:
    {
      podfit.dev/sample: "true",
      kubernetes.io/hostname: sample-a,
      kubernetes.io/os: linux,
      kubernetes.io/arch: amd64,
      topology.kubernetes.io/zone: zone-a,
    }
status:
  allocatable: { cpu: "2", memory: 8Gi, ephemeral-storage: 50Gi, pods: "110" }
---
apiVersion: v1
kind: Node
metadata:
  name: sample-b
  labels:
    {
      podfit.dev/sample: "true",
      kubernetes.io/hostname: sample-b,
      kubernetes.io/os: linux,
      kubernetes.io/arch: amd64,
      topology.kubernetes.io/zone: zone-b,
      disktype: ssd,
    }
status:
  allocatable: { cpu: "4", memory: 16Gi, ephemeral-storage: 100Gi, pods: "110" }
