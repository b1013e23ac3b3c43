import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { randomInt } from "node:crypto";
import { once } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import amqp from "amqplib";

export const COMMAND = process.env.QUARRY_COMMAND ?? join(import.meta.dirname, "../../../bin/quarry");

/** Repeats a check until it throws no more. */
export async function eventually(check, patienceMillis = 30_000) {
  const deadline = Date.now() + patienceMillis;
  for (;;) {
    try {
      return await check();
    } catch (failure) {
      if (Date.now() > deadline) throw failure;
      await sleep(100);
    }
  }
}

const givenPorts = new Set();

/** Below the ephemeral range, where an outgoing connection could take it, and never the same one twice. */
export async function freePort() {
  for (;;) {
    const port = randomInt(20_000, 32_000);
    if (givenPorts.has(port)) continue;
    givenPorts.add(port);
    const server = createServer().listen(port, "127.0.0.1");
    try {
      await once(server, "listening");
      await once(server.close(), "close");
      return port;
    } catch (failure) {
      if (failure.code !== "EADDRINUSE") throw failure;
    }
  }
}

/** A broker in a child process, on free ports of the loopback address. */
export class Broker {
  #process;
  #connections = [];
  log = "";

  static async start(settings = {}) {
    const broker = new Broker();
    const folder = await mkdtemp(join(tmpdir(), "quarry-console-"));
    const [amqpPort, httpPort] = [await freePort(), await freePort()];
    broker.url = `http://127.0.0.1:${httpPort}`;
    broker.amqpUrl = `amqp://guest:guest@127.0.0.1:${amqpPort}`;
    broker.settings = {
      QUARRY_DATA_DIR: folder,
      QUARRY_BIND: "127.0.0.1",
      QUARRY_AMQP_PORT: amqpPort,
      QUARRY_HTTP_PORT: httpPort,
      QUARRY_METRICS_PORT: 0,
      QUARRY_MQTT_PORT: "off",
      QUARRY_MQTT_WS_PORT: "off",
      QUARRY_STOMP_PORT: await freePort(),
      QUARRY_STOMP_WS_PORT: "off",
    };
    await broker.launch(settings);
    return broker;
  }

  async launch(changes = {}) {
    const env = { ...process.env, ...Object.assign(this.settings, changes), QUARRY_COMMAND: undefined };
    const child = spawn(COMMAND, ["serve"], { env });
    this.#process = child;
    process.once("exit", () => child.kill("SIGKILL"));
    for (const output of [child.stdout, child.stderr]) output.on("data", (text) => (this.log += text));
    await eventually(() => child.exitCode ?? this.api("GET", "health/checks/is-in-service"), 180_000);
    assert.equal(child.exitCode, null, this.log);
  }

  async stop() {
    await Promise.allSettled(this.#connections.splice(0).map((connection) => connection.close()));
    if (this.#process.kill()) await once(this.#process, "exit");
  }

  async dispose() {
    await this.stop();
    await rm(this.settings.QUARRY_DATA_DIR, { recursive: true });
    assert.doesNotMatch(this.log, / ERROR /);
  }

  async api(method, path, body) {
    const headers = { Authorization: `Basic ${btoa("guest:guest")}`, "Content-Type": "application/json" };
    const response = await fetch(`${this.url}/api/${path}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert.ok(response.ok, `${method} ${path}: ${response.status} ${text}`);
    return text && JSON.parse(text);
  }

  /** A channel with confirms, on a connection of its own. */
  async channel(vhost, name) {
    const url = `${this.amqpUrl}/${encodeURIComponent(vhost)}`;
    const connection = await amqp.connect(url, { clientProperties: { connection_name: name } });
    connection.on("error", () => {});
    this.#connections.push(connection);
    return connection.createConfirmChannel();
  }
}
