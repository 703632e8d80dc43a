why: >-
  The pod selects `cron`, so the other pool's complaint is beside the point. The line is wrapped, and starts with the logger's pod.
input: |2
  karpenter-5dd479847d-5kxvj controller 2023-10-05T05:27:23.446Z  ERROR  Could not schedule pod, incompatible with provisioner "main", incompatible requirements, label "team" does not have known values; incompatible with provisioner "cron", no instance type satisfied resources {"cpu":"90"} and requirements team In [cron] (no instance type has enough resources); incompatible with provisioner "system", did not tolerate system=tr
  ue:NoSchedule; incompatible with provisioner "ci", did not tolerate ci=true:NoSchedule
says: ["does not fit: no instance type that NodePool `cron`"]
never: ["5kxvj"]
