title: Room in the wrong places
cause: insufficient-resource
challenge: Make room for `encoder` without changing any request or any node's size. You may move a running pod by changing
  its `nodeName`, as long as it fits there.
hints:
- Six cores are free. How many are free on any one node?
- Two of the running pods fit on one node together.
- Set the `nodeName` of `mail` to `node-b`.
goal:
  unchanged:
  - object: Node
    because: The nodes are not yours to change or add to here.
  - object: Pod
    field: /spec/containers
    because: Leave the requests as they are.
  present:
  - object: Pod/mail
    field: /spec/nodeName
    because: The running pods need a node.
  - object: Pod/chat
    field: /spec/nodeName
    because: The running pods need a node.
  - object: Pod/wiki
    field: /spec/nodeName
    because: The running pods need a node.
