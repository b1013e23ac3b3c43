# kubectl apply --server-side -k kubernetes
resources:
  - crds
  - operator
# The operator's image, which is also that of every cluster that names none.
images:
  - name: quarry
    newName: quarry
    newTag: 0.1.0
