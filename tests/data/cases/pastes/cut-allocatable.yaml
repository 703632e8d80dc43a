why: >-
  A list of resources that lacks memory was cut, so it proves nothing about devices.
input: |2
  ```
  Allocatable:
    cpu:    5840m
    pods:    110
  ...
  ```
  ```
  Events:
    Type     Reason            Age   From               Message
    ----     ------            ----  ----               -------
    Warning  FailedScheduling  2m (x9 over 14m)  default-scheduler  0/6 nodes are available: 6 Insufficient nvidia.com/gpu.
  ```
says: ["Either no node has that many free"]
