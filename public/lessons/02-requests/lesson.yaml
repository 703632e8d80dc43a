title: Requests, limits and real use
cause: insufficient-resource
challenge: '`api` usually needs half a core, and must still be allowed to use up to 3. Make it fit.'
hints:
- What does `api` request at the moment?
- A request can be lower than the limit.
- 'Add `requests:` with `cpu: 500m` beside `limits:`.'
goal:
  unchanged:
  - object: Node
    because: The nodes are not yours to change or add to here.
  - object: Pod/idle-cache
    because: Leave `idle-cache` as it is.
  - object: Pod/idle-queue
    because: Leave `idle-queue` as it is.
  - object: Pod/api
    field: /spec/containers/0/resources/limits
    because: '`api` must keep its limit of 3 cores.'
