why: >-
  The provisioner runs, and its error is already there. Commands go to the claim's namespace.
input: |2
  $ kubectl -n shop describe pvc data
  Name:          data
  Namespace:     shop
  StorageClass:  lvm
  Status:        Pending
  Volume:
  Labels:        <none>
  Access Modes:
  VolumeMode:    Filesystem
  Events:
    Type     Reason              Age  From  Message
    Warning  ProvisioningFailed  2m   lvm   failed to provision volume with StorageClass "lvm": no space left in the volume group
says: ["Mend what the provisioner's error names", "-n shop get pvc"]
never: ["describe pvc", "running provisioner"]
