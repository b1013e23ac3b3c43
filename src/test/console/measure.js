// Times every page on a broker with 10,000 queues, 10,000 bindings and a queue of 10 million messages.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Broker, COMMAND } from "./broker.js";
import { launchChromium, Operator } from "./operator.js";
import { openShop } from "./shop.js";

const [QUEUES, MESSAGES, ROUNDS] = [10_000, 10_000_000, 3];
const DEEP = "queues/%2F/perf-quarry-backlog-0";

const broker = await Broker.start();
const { pages } = await openShop(broker);
const names = Array.from({ length: QUEUES }, (_, index) => `tenant-${index}`);
await broker.api("POST", "definitions/shop", {
  queues: names.map((name) => ({ name, arguments: { "x-dead-letter-exchange": "failed" } })),
  bindings: names.map((name) => ({ source: "orders", destination: name, routing_key: `${name}.#` })),
});
await promisify(execFile)(COMMAND, ["perf", "fill", "--size=16", `--count=${MESSAGES}`, `--uri=${broker.amqpUrl}`]);
const { queue_totals, object_totals } = await broker.api("GET", "overview");
console.log(`${object_totals.queues} queues, ${queue_totals.messages} messages`);

Object.assign(pages, {
  "queues, searched": "queues?search=tenant-99",
  "queues, by rate": "queues?sort=message_stats.publish_details.rate&reverse=true",
  "queues, last page": `queues?page=${QUEUES / 50}`,
  "deep queue": DEEP,
  "deep queue's messages": `${DEEP}?tab=messages`,
});

const browser = await launchChromium();
const operator = await Operator.arrive(browser, broker.url);
await operator.logIn();

// Notes the first frame after the page has its heading and all of its data.
await operator.page.addInitScript(() => {
  window.usable = async () => {
    do await new Promise(requestAnimationFrame);
    while (!document.querySelector("h1") || document.querySelector(".loading"));
    await new Promise(requestAnimationFrame);
    return performance.now();
  };
  window.loaded = window.usable();
});

/** As from a shared link, with an empty cache. */
async function byLink(address) {
  await operator.page.goto("about:blank");
  await (await operator.page.context().newCDPSession(operator.page)).send("Network.clearBrowserCache");
  await operator.page.goto(`${broker.url}/#/${address}`, { waitUntil: "commit" });
  return operator.page.evaluate(() => window.loaded);
}

async function byClick(address) {
  await operator.open("nowhere");
  return operator.page.evaluate(async (target) => {
    const start = performance.now();
    location.hash = `#/${target}`;
    await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true }));
    return (await window.usable()) - start;
  }, address);
}

const rows = {};
for (const [name, address] of Object.entries(pages)) {
  const first = await byLink(address);
  const clicks = [];
  for (let round = 0; round < ROUNDS; round++) clicks.push(await byClick(address));
  rows[name] = { "first visit, ms": Math.round(first), "slowest click, ms": Math.round(Math.max(...clicks)) };
}
console.table(rows);

operator.assertNoErrors();
await browser.close();
await broker.dispose();
