// A small shop with something to show on every page.

import { once } from "node:events";
import { connect } from "node:net";

const inShop = (entries) => entries.map((entry) => ({ vhost: "shop", ...entry }));
const bound = (source, destination, routing_key = "") => ({ source, destination, routing_key });
const retried = { "x-dead-letter-exchange": "failed", "x-delivery-limit": 5 };

const DEFINITIONS = {
  vhosts: [{ name: "shop", description: "Orders and their payments", tags: ["production"] }],
  users: [
    { name: "checkout", password: "checkout" },
    { name: "on-call", password: "on-call", tags: ["monitoring"] },
  ],
  permissions: inShop([{ user: "checkout", configure: "^$", write: "^orders$", read: "^$" }]),
  topic_permissions: inShop([{ user: "checkout", exchange: "orders", write: "^order\\.", read: "^$" }]),
  policies: inShop([{ name: "capped", pattern: "^audit", definition: { "max-length": 1_000_000 } }]),
  exchanges: inShop([
    { name: "orders", type: "topic", arguments: { "alternate-exchange": "unrouted" } },
    { name: "unrouted", type: "fanout" },
    { name: "failed", type: "fanout" },
  ]),
  queues: inShop([
    { name: "billing", type: "quorum", arguments: retried },
    { name: "shipping.eu", type: "quorum", arguments: retried },
    { name: "shipping.中国", type: "quorum", arguments: retried },
    { name: "emails", arguments: { "x-message-ttl": 600_000, "x-dead-letter-exchange": "bounces" } },
    { name: "audit" },
    { name: "strays" },
    { name: "dead-letters" },
  ]),
  bindings: inShop([
    bound("orders", "billing", "order.placed.*"),
    bound("orders", "shipping.eu", "order.paid.eu"),
    bound("orders", "shipping.中国", "order.paid.cn"),
    bound("orders", "emails", "order.paid.*"),
    bound("orders", "audit", "order.#"),
    bound("unrouted", "strays"),
    bound("failed", "dead-letters"),
  ]),
};

/** Gives the addresses of all pages by name, and a function that places orders. */
export async function openShop(broker) {
  await broker.api("POST", "definitions", DEFINITIONS);
  const channel = await broker.channel("shop", "billing-service");
  await channel.prefetch(50);
  await channel.consume("billing", (order) =>
    JSON.parse(order.content).id % 400 === 7 ? channel.reject(order, false) : channel.ack(order),
  );
  await channel.consume("shipping.eu", (order) => channel.ack(order));

  let id = 0;
  function order(count) {
    for (const last = id + count; id < last; id++) {
      const body = JSON.stringify({ id, customer: "李雷", total: 19.9, items: [{ sku: "A-113", count: 2 }] });
      const properties = { persistent: true, contentType: "application/json", headers: { region: "eu" } };
      channel.publish("orders", id % 2 ? "order.placed.eu" : "order.paid.eu", Buffer.from(body), properties);
    }
    return channel.waitForConfirms();
  }
  await order(40);

  const stomp = connect(broker.settings.QUARRY_STOMP_PORT, "127.0.0.1").on("error", () => {});
  stomp.write("CONNECT\naccept-version:1.2\nhost:shop\nlogin:guest\npasscode:guest\n\n\0");
  await once(stomp, "data");

  const connections = await broker.api("GET", "connections?sort=protocol");
  const [connection, stompConnection] = connections.map(({ name }) => encodeURIComponent(name));
  const lists = "doctor cluster queues exchanges bindings policies connections channels consumers vhosts users";
  const pages = {
    overview: "",
    ...Object.fromEntries(`${lists} permissions definitions`.split(" ").map((name) => [name, name])),
    queue: "queues/shop/billing",
    messages: "queues/shop/dead-letters?tab=messages",
    exchange: "exchanges/shop/orders",
    topology: "topology?vhost=shop",
    route: "topology?vhost=shop&from=orders&key=order.paid.eu",
    trace: "trace?vhost=shop",
    connection: `connections/${connection}`,
    stomp: `connections/${stompConnection}`,
    channel: `channels/${connection}%20(1)`,
    vhost: "vhosts/shop",
    user: "users/checkout",
  };
  return { pages, order };
}
