why: >-
  The name was never filled in.
input: |2
  This step is in Pending state with this message: Unschedulable: persistentvolumeclaim "{{inputs.parameters.ledger}}" not found
cause: ["volume-missing"]
says: ["placeholder"]
names: ["ledger"]
