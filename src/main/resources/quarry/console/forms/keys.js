// The arguments, policy keys and properties that the broker knows.

/** @typedef {import("../ui/table-editor.js").Key} Key */

/** @type {(name: string, takes: Key["takes"], hint: string, only?: "classic" | "quorum") => Key & {only?: string}} */
const key = (name, takes, hint, only) => ({ name, takes, hint, only });

/** A queue's argument has the same name after `x-`. */
const QUEUE_POLICY_KEYS = [
  key("message-ttl", "number", "Milliseconds until a message expires"),
  key("expires", "number", "Milliseconds without use until the queue is deleted"),
  key("max-length", "number", "The most ready messages"),
  key("max-length-bytes", "number", "The most bytes in the bodies of ready messages"),
  key("overflow", ["drop-head", "reject-publish", "reject-publish-dlx"], "What happens at a length limit"),
  key("dead-letter-exchange", "text", "Where rejected and expired messages go. Empty is the default exchange"),
  key("dead-letter-routing-key", "text", "Their routing key, if not their own"),
  key("dead-letter-strategy", ["at-least-once", "at-most-once"], "Whether one that routes nowhere is kept", "quorum"),
  key("delivery-limit", "number", "Requeues until a message is dead-lettered. Negative for no limit", "quorum"),
  key("consumer-timeout", "number", "Milliseconds that a consumer may hold a delivery"),
  key("delayed-retry-type", ["all", "failed", "returned", "disabled"], "Which requeued messages wait"),
  key("delayed-retry-min", "number", "Milliseconds of the first wait"),
  key("delayed-retry-max", "number", "Milliseconds of the longest wait"),
  key("delayed-retry-multiplier", "number", "Makes the waits grow exponentially"),
  key("message-deduplication", "boolean", "Drops messages whose message-id or x-deduplication-header was seen"),
  key("cache-ttl", "number", "Milliseconds that a deduplication key is remembered"),
  key("delivery-rate", "number", "The most deliveries a second"),
];

const ONLY_AS_ARGUMENTS = [
  key("max-priority", "number", "The highest priority, up to 255", "classic"),
  key("single-active-consumer", "boolean", "One consumer at a time receives"),
];

const ALTERNATE = key("alternate-exchange", "text", "Gets the messages that match no binding");

/** @param {string} type */
export function queueArguments(type) {
  return [...QUEUE_POLICY_KEYS, ...ONLY_AS_ARGUMENTS]
    .filter(({ only }) => !only || only === type || type === "default")
    .map((known) => ({ ...known, name: `x-${known.name}` }));
}

/** @param {string} target a policy's `apply-to` */
export function policyKeys(target) {
  if (target === "exchanges") return [ALTERNATE];
  return target === "all" ? [...QUEUE_POLICY_KEYS, ALTERNATE] : QUEUE_POLICY_KEYS;
}

/** @param {string} routesAs */
export function exchangeArguments(routesAs) {
  const hashing = [
    key("hash-header", "text", "Hashes this header in place of the routing key"),
    key("hash-property", ["message_id", "correlation_id", "timestamp"], "Hashes this in place of the routing key"),
  ];
  return routesAs === "x-consistent-hash" ? [ALTERNATE, ...hashing] : [ALTERNATE];
}

export const BINDING_ARGUMENTS = [
  key("x-match", ["all", "any", "all-with-x", "any-with-x"], "How many of the other arguments the headers must match"),
];

export const HEADERS = [
  key("x-delay", "number", "Milliseconds that a delayed exchange holds the message"),
  key("x-deduplication-header", "text", "The key by which a queue drops duplicates"),
];

export const PROPERTIES = [
  key("content_type", "text", "Such as application/json"),
  key("content_encoding", "text", "Such as gzip"),
  key("priority", "number", "From 0 to 255"),
  key("correlation_id", "text", "Ties a reply to its request"),
  key("reply_to", "text", "The queue for a reply"),
  key("expiration", "text", "Milliseconds until the message expires"),
  key("message_id", "text", "Also a deduplication key"),
  key("timestamp", "number", "Seconds since 1970"),
  key("type", "text", "What kind of message it is"),
  key("user_id", "text", "Must be your own user name"),
  key("app_id", "text", "Which application sent it"),
];
