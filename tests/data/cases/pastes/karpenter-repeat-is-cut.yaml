why: >-
  The whole line has the reason, and the paste ends in the middle of its repeat.
input: |2
  ERROR Could not schedule pod, incompatible with provisioner "system", did not tolerate system=true:NoExecute; incompatible with provisioner "jobs", no instance type satisfied resources {"cpu":"3","example.com/fuse":"2"} and requirements kubernetes.io/os In [linux] {"pod": "ci/runner-4-x7k2m"}
  ERROR Could not schedule pod, incompatible with provisioner "system", did not tolerate system=true:NoExecute; incompatible with provis
says: ["NodePool `jobs`"]
