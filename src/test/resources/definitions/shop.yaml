# One of everything that Quarry and RabbitMQ both run.
x-shop: &shop
  vhost: shop

vhosts:
  - name: shop
    description: Größen und Preise
    tags: [production, eu]
    default_queue_type: quorum
users:
  - name: shop-app
    password: 0123
    tags: [management]
    limits: {max-connections: 10, max-channels: 100}
permissions:
  - {<<: *shop, user: shop-app, configure: ^orders, write: .*, read: .*}
topic_permissions:
  - {<<: *shop, user: shop-app, exchange: events, write: '^{username}\.', read: .*}
parameters:
  - {<<: *shop, component: vhost-limits, name: limits, value: {max-queues: 500}}
  - <<: *shop
    component: operator_policy
    name: cap
    value: {pattern: .*, apply-to: queues, priority: 1, definition: {max-length: 100000}}
global_parameters:
  - name: shop-owner
    value: {team: checkout, floors: [1, 2]}
policies:
  - <<: *shop
    name: dead-letters
    pattern: ^orders
    apply-to: quorum_queues
    priority: 2
    definition: {dead-letter-exchange: dead, delivery-limit: 5}
exchanges:
  - {<<: *shop, name: events, type: topic, arguments: {alternate-exchange: dead}}
  - {<<: *shop, name: dead, type: fanout, internal: true}
  - {<<: *shop, name: by-header, type: headers, durable: false, auto_delete: true}
  - {<<: *shop, name: spread, type: x-consistent-hash}
queues:
  - {<<: *shop, name: orders, arguments: {x-message-ttl: 134217728000}}
  - {<<: *shop, name: no, arguments: {x-queue-type: classic, x-max-priority: 5, x-single-active-consumer: true}}
bindings:
  - {<<: *shop, source: events, destination: orders, routing_key: "order.#"}
  - {<<: *shop, source: events, destination: no, routing_key: 1.10}
  - {<<: *shop, source: spread, destination: orders, routing_key: 2}
  - {<<: *shop, source: amq.topic, destination: events, destination_type: exchange, routing_key: "*"}
  - <<: *shop
    source: by-header
    destination: no
    arguments: {x-match: any, size: 42, ratio: 1.5, urgent: true, code: 007, nested: {list: [a, 1]}}
