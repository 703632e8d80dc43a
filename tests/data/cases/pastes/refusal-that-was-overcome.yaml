why: >-
  A pod that waits exists, so the refusal is over.
input: |2
  At first I got: pods "pi-driver" is forbidden: error looking up service account default/spark: serviceaccount "spark" not found
  I created the account, but now the executor is stuck in pending.
outcome: ["unknown"]
never: ["never created"]
