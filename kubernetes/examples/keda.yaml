# Scales the Deployment order-worker by the length of the queue orders of topology.yaml, in the namespace default.
apiVersion: quarrymq.io/v1alpha1
kind: User
metadata:
  name: keda
spec:
  clusterReference: {name: quarry}
  tags: [management]
---
apiVersion: quarrymq.io/v1alpha1
kind: Permission
metadata:
  name: keda
spec:
  clusterReference: {name: quarry}
  userReference: {name: keda}
  vhost: shop
  # Enough to see the vhost's queues, and no right to their messages.
  permissions: {}
---
apiVersion: keda.sh/v1alpha1
kind: TriggerAuthentication
metadata:
  name: quarry
spec:
  secretTargetRef:
    - {parameter: username, name: keda-user-credentials, key: username}
    - {parameter: password, name: keda-user-credentials, key: password}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: order-worker
spec:
  scaleTargetRef: {name: order-worker}
  maxReplicaCount: 20
  triggers:
    - type: rabbitmq
      authenticationRef: {name: quarry}
      metadata:
        protocol: http
        host: http://quarry.default.svc:15672
        vhostName: shop
        queueName: orders
        mode: QueueLength
        value: "100"
