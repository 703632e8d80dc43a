why: >-
  The pod belongs to a Service of K3s, so the port is changed there.
input: |2
  Warning  FailedScheduling  pod/svclb-gateway-4f2a91c7-x7k2m  0/1 nodes are available: 1 node(s) didn't have free ports for the requested pod ports.
cause: ["host-port"]
says: ["Give the Service other ports"]
