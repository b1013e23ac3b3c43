# Generated from the types in quarry.operator.crd; see CrdTest.
resources:
  - quarryclusters.yaml
  - vhosts.yaml
  - users.yaml
  - permissions.yaml
  - topicpermissions.yaml
  - exchanges.yaml
  - queues.yaml
  - bindings.yaml
  - policies.yaml
  - operatorpolicies.yaml
