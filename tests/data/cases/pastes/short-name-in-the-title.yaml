why: >-
  The log has the pod's whole name.
input: |2
  ci/runner is Pending in all jobs
  Waiting for pod ci/runner-f-project-96-concurrent-2rfq5v to be running, status is Pending
subject: "ci/runner-f-project-96-concurrent-2rfq5v"
