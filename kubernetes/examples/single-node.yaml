# One node with a 10 GiB volume, behind the Service quarry. Its administrator's login is in the Secret quarry-default-user.
apiVersion: quarrymq.io/v1alpha1
kind: QuarryCluster
metadata:
  name: quarry
spec:
  replicas: 1
