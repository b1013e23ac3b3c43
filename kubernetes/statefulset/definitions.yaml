# See docs/definitions.md. Passwords and their hashes belong in a Secret.
exchanges:
  - {vhost: /, name: events, type: topic}
queues:
  - {vhost: /, name: orders, type: quorum}
bindings:
  - {vhost: /, source: events, destination: orders, routing_key: "order.#"}
