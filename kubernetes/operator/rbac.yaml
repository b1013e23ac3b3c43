apiVersion: v1
kind: ServiceAccount
metadata:
  name: quarry-operator
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: quarry-operator
rules:
  - apiGroups: [quarrymq.io]
    resources: [quarryclusters]
    verbs: [list, watch]
  # Patches add and remove a finalizer.
  - apiGroups: [quarrymq.io]
    resources: [vhosts, users, permissions, topicpermissions, exchanges, queues, bindings, policies, operatorpolicies]
    verbs: [list, watch, patch]
  - apiGroups: [quarrymq.io]
    resources:
      - quarryclusters/status
      - vhosts/status
      - users/status
      - permissions/status
      - topicpermissions/status
      - exchanges/status
      - queues/status
      - bindings/status
      - policies/status
      - operatorpolicies/status
    verbs: [patch]
  # These are read by name only, and deleted by the garbage collector.
  - apiGroups: [""]
    resources: [secrets, configmaps, services]
    verbs: [get, create, patch]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, create, patch]
  # A rolling update deletes one pod at a time.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, delete]
  # A volume is patched to grow, annotate or own it, and deleted once its node has left the cluster.
  - apiGroups: [""]
    resources: [persistentvolumeclaims]
    verbs: [get, list, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: quarry-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: quarry-operator}
subjects:
  - {kind: ServiceAccount, name: quarry-operator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: quarry-operator
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [get, create, patch]
  # It reads its own image from its pod.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: quarry-operator
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: quarry-operator}
subjects:
  - {kind: ServiceAccount, name: quarry-operator}
