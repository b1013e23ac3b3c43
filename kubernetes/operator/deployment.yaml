apiVersion: v1
kind: Namespace
metadata:
  name: quarry-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: quarry-operator
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: quarry-operator}
  template:
    metadata:
      labels: {app.kubernetes.io/name: quarry-operator}
    spec:
      serviceAccountName: quarry-operator
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: operator
          image: quarry
          args: [operator]
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          terminationMessagePolicy: FallbackToLogsOnError
