why: >-
  Several mistakes come in brackets, and the rest of the line of JSON is not the message.
input: |2
  HTTP response body: {"message":"Pod \"job-17-cq9mn\" is invalid: [spec.containers[0].resources.requests: Invalid value: \"250m\": must be less than or equal to cpu limit]","reason":"Invalid","code":422}
says: ["request is above its limit"]
never: ["422"]
