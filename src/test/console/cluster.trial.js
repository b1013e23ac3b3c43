// The console under a path of a load balancer that sends each request to the next of three nodes.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { after, before, test } from "node:test";
import { Broker, eventually, freePort } from "./broker.js";
import { launchChromium, Operator } from "./operator.js";

const NAMES = ["n1", "n2", "n3"];
const PATH = "/brokers/main";

let nodes, serving, balancer, browser, operator;

before(async () => {
  const peers = [];
  for (const name of NAMES) peers.push(`${name}=127.0.0.1:${await freePort()}`);
  const settings = {
    QUARRY_CLUSTER_PEERS: peers.join(),
    QUARRY_CLUSTER_SECRET: "known only to the nodes of this test",
  };
  nodes = await Promise.all(NAMES.map((name) => Broker.start({ ...settings, QUARRY_NODE_NAME: name })));
  serving = nodes;

  let turn = 0;
  balancer = createServer((incoming, outgoing) => {
    const options = { path: incoming.url.slice(PATH.length), method: incoming.method, headers: incoming.headers };
    const forwarded = request(serving[turn++ % serving.length].url, options, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(forwarded.on("error", () => outgoing.destroy()));
  });
  await once(balancer.listen(0, "127.0.0.1"), "listening");
  browser = await launchChromium();
  operator = await Operator.arrive(browser, `http://127.0.0.1:${balancer.address().port}${PATH}`);
});

after(async () => {
  await browser?.close();
  balancer?.close();
  await Promise.all(nodes.map((node) => node.dispose()));
});

const node = (name) => operator.main.getByRole("region", { name: "Nodes" }).getByRole("row").filter({ hasText: name });

test("a session and a trace work whichever node answers", async () => {
  await operator.logIn();
  await operator.goTo("Trace");
  await operator.press("Start");
  await operator.sees(/^live$/);
  for (const each of nodes) (await each.channel("/")).publish("amq.topic", "key", Buffer.from(each.url));
  await operator.sees("3 messages");
  operator.assertNoErrors();
});

test("a node is drained and revived, and one that stops shows as down", async () => {
  await operator.goTo("Cluster");
  await operator.press("Drain", node("n3"));
  await operator.submit("Drain");
  await operator.sees("drained", node("n3"));
  await operator.press("Revive", node("n3"));
  await node("n3").getByText("drained").waitFor({ state: "detached" });
  operator.assertNoErrors();

  serving = nodes.slice(0, 2);
  await nodes[2].stop();
  await operator.sees("down", node("n3"));
  await operator.sees("n3 is behind");
  await eventually(async () => {
    await operator.page.keyboard.press("Escape");
    await operator.press("Can it stop?", node("n2"));
    assert.match(await operator.dialog.innerText(), /without node n2/);
  });
});
