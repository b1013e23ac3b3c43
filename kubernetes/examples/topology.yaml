# One of each kind, for the cluster quarry. The application's login is in the Secret shop-user-credentials.
apiVersion: quarrymq.io/v1alpha1
kind: Vhost
metadata:
  name: shop
spec:
  clusterReference: {name: quarry}
  name: shop
  defaultQueueType: quorum
  limits: {connections: 500}
---
apiVersion: quarrymq.io/v1alpha1
kind: User
metadata:
  name: shop
spec:
  clusterReference: {name: quarry}
  limits: {connections: 100}
---
apiVersion: quarrymq.io/v1alpha1
kind: Permission
metadata:
  name: shop
spec:
  clusterReference: {name: quarry}
  userReference: {name: shop}
  vhost: shop
  permissions: {write: ^events$, read: ^orders$}
---
apiVersion: quarrymq.io/v1alpha1
kind: TopicPermission
metadata:
  name: shop-events
spec:
  clusterReference: {name: quarry}
  userReference: {name: shop}
  vhost: shop
  permissions: {exchange: events, write: '^order\.'}
---
apiVersion: quarrymq.io/v1alpha1
kind: Exchange
metadata:
  name: events
spec:
  clusterReference: {name: quarry}
  vhost: shop
  name: events
  type: topic
---
apiVersion: quarrymq.io/v1alpha1
kind: Queue
metadata:
  name: orders
spec:
  clusterReference: {name: quarry}
  vhost: shop
  name: orders
  arguments: {x-max-length: 10000000, x-overflow: reject-publish}
---
apiVersion: quarrymq.io/v1alpha1
kind: Binding
metadata:
  name: orders
spec:
  clusterReference: {name: quarry}
  vhost: shop
  source: events
  destination: orders
  routingKey: "order.#"
---
apiVersion: quarrymq.io/v1alpha1
kind: Queue
metadata:
  name: failed-orders
spec:
  clusterReference: {name: quarry}
  vhost: shop
  name: failed-orders
---
apiVersion: quarrymq.io/v1alpha1
kind: Policy
metadata:
  name: orders
spec:
  clusterReference: {name: quarry}
  vhost: shop
  name: orders
  pattern: ^orders$
  applyTo: queues
  definition: {delivery-limit: 5, dead-letter-exchange: "", dead-letter-routing-key: failed-orders}
---
apiVersion: quarrymq.io/v1alpha1
kind: OperatorPolicy
metadata:
  name: retries
spec:
  clusterReference: {name: quarry}
  vhost: shop
  name: retries
  pattern: ^orders$
  definition: {delivery-limit: 10}
