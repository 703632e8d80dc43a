why: >-
  A client library logs the refusal as an object.
input: |2
  {"kind":"Status","apiVersion":"v1","metadata":{},"status":"Failure","message":"pods \"task-1\" is forbidden: exceeded quota: team, requested: pods=1, used: pods=2, limited: pods=2","reason":"Forbidden","code":403}
cause: ["quota"]
subject: "task-1"
