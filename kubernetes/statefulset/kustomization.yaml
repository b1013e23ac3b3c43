# Three nodes without the operator. First:
#   kubectl create secret generic quarry --from-literal=password="$(openssl rand -hex 24)" \
#     --from-literal=clusterSecret="$(openssl rand -hex 24)"
resources:
  - quarry.yaml
# The ConfigMap's name has a hash of the file in it, so an edit restarts the nodes one by one, and they apply it.
configMapGenerator:
  - name: quarry-definitions
    files: [definitions.yaml]
labels:
  - pairs: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: quarry}
    includeSelectors: true
images:
  - name: quarry
    newName: quarry
    newTag: 0.1.0
