namespace: quarry-system
resources:
  - deployment.yaml
  - rbac.yaml
  - user-roles.yaml
