why: >-
  The reporter's sentence is not the API server's.
input: |2
  I get failed quota: team: must specify limits.cpu,limits.memory. I'm using the same values as before
cause: ["quota"]
never: ["same values"]
