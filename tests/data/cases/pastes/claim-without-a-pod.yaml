why: >-
  A claim that waits for its first pod is not why a pod waits.
input: |2
  My claim stays Pending.
  ```
  $ kubectl describe pvc data
  Name:          data
  Namespace:     shop
  StorageClass:  standard
  Status:        Pending
  Volume:
  Labels:        <none>
  Access Modes:
  VolumeMode:    Filesystem
  Used By:       <none>
  Events:
    Type    Reason                Age  From                         Message
    Normal  WaitForFirstConsumer  15s  persistentvolume-controller  waiting for first consumer to be created before binding
  ```
says: ["waits for its first pod"]
never: ["probably waits for a volume", "running provisioner"]
