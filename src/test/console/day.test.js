// An operator's day. Each step builds on the last, and every name is one that trips careless pages up.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, afterEach, before, test } from "node:test";
import { Broker, eventually } from "./broker.js";
import { launchChromium, Operator } from "./operator.js";

const awkward = (name) => `${name} <img src=x>/100%25 ?#&订单`;
const [VHOST, USER, EXCHANGE, QUEUE, DEAD, KEY] = ["shop", "ann", "orders", "work", "dead", "key"].map(awkward);
const MARKUP = '<script>alert("你好")</script>';
const api = (list, ...names) => [list, ...[VHOST, ...names].map(encodeURIComponent)].join("/");

/** A page's poll can cross the request that deletes its subject, and the browser logs every refusal. */
const POLL_OF_THE_DELETED = /status of 404/;

/** Or the one that ends its session. */
const POLL_AT_LOGOUT = /status of 401/;

let broker, browser, operator, page, channel;

before(async () => {
  broker = await Broker.start();
  browser = await launchChromium();
  operator = await Operator.arrive(browser, broker.url);
  page = operator.page;
});

afterEach(async () => {
  operator.assertNoErrors();
  assert.equal(await page.locator("main :is(img[src=x], script)").count(), 0);
});

after(async () => {
  await browser?.close();
  await broker?.dispose();
});

async function openQueue(name) {
  await operator.goTo("Queues");
  await operator.follow(name);
  await operator.isAt(name);
}

const awaitReady = (count) => eventually(async () => assert.equal(await operator.figure("Ready"), count));

test("logs in to a session that scripts cannot read and a reload keeps", async () => {
  await operator.logIn();
  assert.equal(await page.evaluate(() => document.cookie), "");
  await page.reload();
  await operator.isAt("Overview");
});

test("creates a vhost with a limit, and a user with permissions in it", async () => {
  await operator.goTo("Vhosts");
  await operator.press("Add vhost");
  await operator.submit("Add", { Name: VHOST, Description: MARKUP });
  await operator.isAt(VHOST);
  await operator.sees(MARKUP);
  await operator.press("Edit limits");
  await operator.submit("Save", { Queues: "9" });
  assert.deepEqual((await broker.api("GET", api("vhost-limits")))[0].value, { "max-queues": 9 });

  await operator.goTo("Users");
  await operator.press("Add user");
  await operator.submit("Add", { Name: USER, Password: "密码:1", "Password again": "密码:1" });
  await operator.isAt(USER);
  await operator.press("Edit");
  await page.getByLabel(/^management/).check();
  await operator.submit("Save");
  await operator.press("Grant…");
  await operator.submit("Save", { Vhost: VHOST, Configure: "" });
  await operator.follow(VHOST);
  await operator.row(USER).waitFor();
});

test("declares an exchange, queues, a binding and a policy", async () => {
  await operator.goTo("Exchanges");
  await operator.fill({ Vhost: VHOST }, operator.main);
  await operator.press("Add exchange");
  await operator.submit("Add", { Name: EXCHANGE, Type: "topic" });
  await operator.isAt(EXCHANGE);

  await operator.goTo("Queues");
  await operator.press("Add queue");
  await operator.submit("Add", { Name: DEAD });
  await operator.goTo("Queues");
  await operator.press("Add queue");
  await operator.fill({ Name: QUEUE, Type: "quorum", "Add to arguments": "x-dead-letter-exchange" });
  await operator.submit("Add", { "Add to arguments": "x-dead-letter-routing-key", "x-dead-letter-routing-key": DEAD });
  await operator.follow("Bindings");
  await operator.press("Bind from…");
  await operator.submit("Bind", { "From exchange": EXCHANGE, "Routing key": KEY });
  await operator.follow(EXCHANGE);
  await operator.row(QUEUE).getByText(KEY).waitFor();

  await operator.goTo("Policies");
  await operator.press("Add policy");
  await operator.submit("Save", {
    Name: KEY,
    Pattern: "^work",
    "Add to definition": "max-length",
    "max-length": "50000",
  });
  const queue = await broker.api("GET", api("queues", QUEUE));
  assert.deepEqual([queue.type, queue.effective_policy_definition], ["quorum", { "max-length": 50000 }]);
});

test("is shown the broker's reason for a refusal, and keeps the form", async () => {
  await operator.goTo("Queues");
  await operator.press("Add queue");
  await operator.fill({ Name: "bad", "Add to arguments": "x-message-ttl", "x-message-ttl": "-1" });
  await operator.press("Add", operator.dialog);
  await operator.sees("invalid arg 'x-message-ttl'", operator.dialog);
  await operator.fill({ Name: QUEUE });
  await operator.press("Add", operator.dialog);
  await operator.sees("is taken", operator.dialog);
  await page.keyboard.press("Escape");
  operator.assertNoErrors(/status of 400/);
});

test("publishes, and browses JSON and binary without consuming", async () => {
  await operator.goTo("Exchanges");
  await operator.follow(EXCHANGE);
  await operator.press("Publish");
  await operator.press("Publish", operator.dialog);
  await operator.sees("No queue took the message");
  await operator.press("Add your own", operator.dialog.getByRole("group", { name: "Headers" }));
  const Body = `{"id":12345678901234567890,"note":${JSON.stringify(MARKUP)}}`;
  await operator.fill({ "Routing key": KEY, Body, Key: MARKUP, Value: KEY });
  await operator.press("Publish", operator.dialog);
  await operator.sees("published and confirmed");
  await operator.press("Close");
  channel = await broker.channel(VHOST, MARKUP);
  channel.publish(EXCHANGE, KEY, Buffer.from([0, 255, 65]));
  await channel.waitForConfirms();

  await operator.follow(QUEUE);
  await operator.follow("Messages");
  for (const index of [0, 1]) await page.locator("summary").nth(index).click();
  await operator.sees(`${MARKUP}: ${KEY}`);
  await operator.sees(/^00000000 +00 ff 41 +\.\.A$/);
  const json = `{\n  "id": 12345678901234567890,\n  "note": ${JSON.stringify(MARKUP)}\n}`;
  assert.equal(await page.locator("pre").first().innerText(), json);
});

test("reads a dead letter's history, and redrives it", async () => {
  const message = await channel.get(QUEUE);
  assert.equal(message.fields.redelivered, false);
  channel.reject(message, false);
  await openQueue(DEAD);
  await awaitReady("1");
  await operator.follow("Messages");
  await page.locator("summary").click();
  await operator.row("rejected").getByRole("link", { name: QUEUE }).waitFor();
  await operator.press("Redrive");
  await operator.press("Redrive", operator.dialog);
  await operator.sees("Moved 1 message, which leaves 0.");
  await operator.press("Close");
  await operator.sees("No messages.");
  assert.equal((await channel.checkQueue(QUEUE)).messageCount, 2);
});

test("pauses a queue, moves more than one request takes, pages through it and purges", async () => {
  for (let number = 1; number <= 12_000; number++) channel.sendToQueue(QUEUE, Buffer.from(`number ${number}.`));
  await channel.waitForConfirms();
  await openQueue(QUEUE);
  await operator.press("Pause");
  await operator.sees("paused");
  assert.equal(await channel.get(QUEUE), false);
  await operator.press("Resume");
  await page.getByRole("button", { name: "Pause", exact: true }).waitFor();
  await operator.press("Move");
  await operator.fill({ "To queue": DEAD, "At most": "11000" });
  await operator.press("Move", operator.dialog);
  await operator.sees("Moved 11,000 messages, which leaves 1,002.");
  await operator.press("Close");

  await openQueue(DEAD);
  await operator.follow("Messages");
  await operator.press("Next");
  await operator.sees("number 48.");
  await operator.press("Purge");
  await operator.submit("Cancel");
  assert.equal((await channel.checkQueue(DEAD)).messageCount, 11_000);
  await operator.press("Purge");
  await operator.submit("Purge");
  await awaitReady("0");
});

test("sees in the topology where a key would go", async () => {
  await operator.goTo("Topology");
  await operator.sees(`dead as ${DEAD}`);
  await operator.fill({ "Publish to": EXCHANGE, "Routing key": "other" }, operator.main);
  await operator.press("Show route");
  await operator.sees("would reach no queue");
  await operator.fill({ "Routing key": KEY }, operator.main);
  await operator.press("Show route");
  await operator.sees(`would reach ${QUEUE}`);
  await page.reload();
  await eventually(async () => assert.deepEqual(await page.locator(".box.taken b").allInnerTexts(), [EXCHANGE, QUEUE]));
  await page.locator(".box", { hasText: DEAD }).click();
  await operator.isAt(DEAD);
});

test("traces one queue until the page is left", async () => {
  await operator.follow("Trace");
  await operator.press("Start");
  await operator.sees(/^live$/);
  channel.sendToQueue(QUEUE, Buffer.from("elsewhere"));
  channel.sendToQueue(DEAD, Buffer.from(MARKUP));
  await channel.waitForConfirms();
  await channel.get(DEAD, { noAck: true });
  await operator.sees("2 messages");
  assert.deepEqual(await page.locator("summary .event").allInnerTexts(), ["deliver", "publish"]);
  assert.deepEqual(await page.locator("summary .preview").allInnerTexts(), [MARKUP, MARKUP]);

  const ended = page.waitForResponse((response) => response.request().method() === "DELETE");
  await operator.goTo("Overview");
  assert.equal((await ended).status(), 204);
});

test("follows a consumer to its connection, and closes that", async () => {
  await channel.consume(DEAD, () => {}, { consumerTag: KEY });
  const closed = new Promise((resolve) => channel.connection.once("close", resolve));
  await operator.goTo("Consumers");
  await operator.row(KEY).getByRole("link", { name: "127.0.0.1" }).click();
  await operator.settle();
  await operator.main.locator(".facts").getByRole("link", { name: "127.0.0.1" }).click();
  await operator.isAt(MARKUP);
  await page.locator(".chart canvas").waitFor();
  await operator.press("Close connection");
  await operator.submit("Close connection", { Reason: "维护" });
  assert.match((await closed).message, /维护/);
  operator.assertNoErrors(POLL_OF_THE_DELETED);
});

test("exports the vhost, deletes from it, and imports it again after a preview", async () => {
  await operator.goTo("Definitions");
  await operator.fill({ Vhost: VHOST, Format: "yaml" }, operator.main);
  const [download] = await Promise.all([page.waitForEvent("download"), operator.press("Download")]);
  const buffer = await readFile(await download.path());

  await operator.goTo("Bindings");
  await operator.press("Unbind");
  await operator.submit("Unbind");
  await openQueue(DEAD);
  await operator.press("Delete");
  await operator.submit("Delete");
  await operator.isAt("Queues");
  operator.assertNoErrors(POLL_OF_THE_DELETED);

  await operator.goTo("Definitions");
  await operator.fill({ Vhost: VHOST }, operator.main);
  async function preview(content) {
    await page.getByLabel("File").setInputFiles({ name: "shop.yaml", mimeType: "text/plain", buffer: content });
    await operator.press("Preview");
  }
  await preview(Buffer.from("queues:\n  - {name: odd, type: heap}\n"));
  await operator.row("odd").getByText("Line 2").waitFor();
  operator.assertNoErrors(/status of 400/);
  await preview(buffer);
  await operator.row(DEAD).getByText("create").waitFor();
  assert.equal((await broker.api("GET", api("queues"))).length, 1);
  await operator.press("Import 2 changes");
  await operator.sees("Imported 2 changes.");
  assert.equal((await broker.api("GET", api("queues"))).length, 2);
});

test("edits and deletes every other kind of thing", async () => {
  const NAME = awkward("brief");
  const own = (list, ...names) => broker.api("GET", [list, ...[NAME, ...names].map(encodeURIComponent)].join("/"));
  async function remove(scope) {
    await operator.press("Delete", scope);
    await operator.submit("Delete");
  }
  await broker.api("PUT", `vhosts/${encodeURIComponent(NAME)}`, {});

  await operator.goTo("Exchanges");
  await operator.press("Add exchange");
  await operator.submit("Add", { Name: NAME, Vhost: NAME, Type: "x-delayed-message", "Routes as": "topic" });
  assert.deepEqual((await own("exchanges", NAME)).arguments, { "x-delayed-type": "topic" });
  await remove();

  await operator.goTo("Policies");
  await operator.follow("Operator policies");
  await operator.press("Add operator policy");
  await operator.submit("Save", {
    Name: NAME,
    Vhost: NAME,
    Pattern: ".",
    "Add to definition": "expires",
    expires: "9",
  });
  await operator.fill({ Vhost: NAME }, operator.main);
  await operator.press("Edit");
  await operator.submit("Save", { Priority: "3" });
  const { priority, definition } = await own("operator-policies", NAME);
  assert.deepEqual([priority, definition], [3, { expires: 9 }]);
  await remove();
  await operator.sees("No policies.");

  await operator.goTo("Users");
  await operator.press("Add user");
  await operator.submit("Add", { Name: NAME, "Other tags": "impersonator" });
  const { password_hash, tags } = await own("users");
  assert.deepEqual([password_hash, tags], ["", ["impersonator"]]);
  await operator.press("Restrict…");
  await operator.submit("Save", { Vhost: NAME, Exchange: "amq.topic", Write: "^eu" });
  await remove(operator.row("^eu"));
  await operator.sees("No topic permissions.");
  await remove();

  await operator.goTo("Vhosts");
  await operator.follow(NAME);
  await operator.press("Edit", page.locator(".heading"));
  await operator.submit("Save", { Tags: "a, b", "Default queue type": "quorum" });
  assert.deepEqual((await own("vhosts")).tags, ["a", "b"]);
  await remove(page.locator(".heading"));
  await operator.isAt("Vhosts");
  assert.doesNotMatch(JSON.stringify(await broker.api("GET", "definitions")), /brief/);
  operator.assertNoErrors(POLL_OF_THE_DELETED);
  await operator.goTo("Definitions");
});

test("logs out, and the new user sees only what the tag and permissions allow", async () => {
  await broker.api("PUT", "queues/%2F/private", {});
  await operator.press("Log out");
  await operator.logIn(USER, "密码:1");
  await operator.sees("your tags do not allow this page");
  const menu = await page.getByRole("navigation", { name: "Sections" }).innerText();
  assert.doesNotMatch(menu, /Users|Cluster|Definitions/);
  await operator.goTo("Queues");
  await page.locator("tbody a").first().waitFor();
  assert.deepEqual(await page.locator("tbody a").allInnerTexts(), [DEAD, QUEUE]);
  await operator.follow(QUEUE);
  await operator.press("Pause");
  await operator.sees("configure access to queue", operator.dialog);
  await operator.press("Close");
  operator.assertNoErrors(/status of 401/);

  await operator.press("Log out");
  await page.getByLabel("User name").waitFor();
  await eventually(async () => assert.deepEqual(await page.context().cookies(), []));
  operator.assertNoErrors(POLL_AT_LOGOUT);
});
