# Extends Kubernetes's own roles view, edit and admin to Quarry's resources. Only the operator may write a status.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quarry-view
  labels:
    rbac.authorization.k8s.io/aggregate-to-view: "true"
rules:
  - apiGroups: [quarrymq.io]
    resources: ["*"]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quarry-edit
  labels:
    rbac.authorization.k8s.io/aggregate-to-edit: "true"
rules:
  - apiGroups: [quarrymq.io]
    resources:
      - quarryclusters
      - quarryclusters/scale
      - vhosts
      - users
      - permissions
      - topicpermissions
      - exchanges
      - queues
      - bindings
      - policies
      - operatorpolicies
    verbs: [create, update, patch, delete, deletecollection]
