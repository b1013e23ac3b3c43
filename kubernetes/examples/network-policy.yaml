# Who may reach the nodes of the cluster quarry.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: quarry
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: quarry}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: quarry, app.kubernetes.io/instance: quarry}
      ports: [{port: cluster}]
    # Pods of this namespace that are labelled as clients.
    - from:
        - podSelector:
            matchLabels: {quarrymq.io/client: quarry}
      ports: [{port: amqp}, {port: amqps}, {port: mqtt}, {port: mqtts}, {port: stomp}, {port: stomps}, {port: http}, {port: https}]
    - from:
        - namespaceSelector:
            matchExpressions: [{key: kubernetes.io/metadata.name, operator: In, values: [quarry-system, keda]}]
      ports: [{port: http}, {port: https}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: metrics}]
