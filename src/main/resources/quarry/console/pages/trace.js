import { exchangeName, path } from "../core/address.js";
import { Refusal, request, send, user } from "../core/api.js";
import { count, counted, timeOfDay } from "../core/format.js";
import { html, useEffect, useMemo, useState } from "../core/preact.js";
import { setQuery } from "../core/route.js";
import { Form } from "../ui/form.js";
import { badge, queueLinks } from "../ui/labels.js";
import { MessageRow } from "../ui/message.js";
import { button, Card } from "../ui/page.js";
import { Empty, Problem } from "../ui/states.js";
import { oneVhostPage } from "../ui/vhost-picker.js";

const POLL_MILLIS = 500;
const MAX_SHOWN = 200;

/**
 * @typedef {{exchange: string, queue: string}} Filter
 * @typedef {{messages: (Traced & {number: number})[], seen: number, missed: number, hasGap: boolean}} Log
 */

/** @type {Log} */
const EMPTY_LOG = { messages: [], seen: 0, missed: 0, hasGap: false };

export const TracePage = oneVhostPage("Trace", "Publishes and deliveries as they happen", Trace);

/** @param {{vhost: string, query: import("../core/route.js").Route["query"]}} props */
function Trace({ vhost, query }) {
  const [filter, setFilter] = useState(/** @type {Filter | undefined} */ (undefined));
  const [log, setLog] = useState(EMPTY_LOG);
  // Opening a message holds the list still, or the next ones would push it out of sight.
  const [held, setHeld] = useState(/** @type {Log["messages"] | undefined} */ (undefined));
  const [isLive, setLive] = useState(false);
  const [error, setError] = useState(/** @type {Error | undefined} */ (undefined));
  useEffect(() => {
    if (!filter) return undefined;
    const stop = new AbortController();
    setError(undefined);
    setLog(EMPTY_LOG);
    setHeld(undefined);
    follow(vhost, filter, stop.signal, (change) => {
      setLive(true);
      setLog(change);
    }).catch((failure) => {
      setError(failure);
      setFilter(undefined);
    });
    return () => {
      stop.abort();
      setLive(false);
    };
  }, [filter]);

  /** @type {import("../ui/field.js").Field[]} */
  const fields = [
    { name: "exchange", label: "Exchange", placeholder: "any", suggest: () => path`exchanges/${vhost}` },
    { name: "queue", label: "Queue", placeholder: "any", suggest: () => path`queues/${vhost}` },
  ];
  /** @param {import("../ui/field.js").Values} values */
  async function start({ exchange, queue }) {
    setQuery({ exchange, queue });
    setFilter({ exchange, queue });
  }
  const shown = held ?? log.messages;
  const rows = useMemo(() => shown.map((message) => row(vhost, message)), [shown]);
  const showNewer = shown !== log.messages && button("Show newer", () => setHeld(undefined));
  const idle = filter
    ? "No message has passed yet."
    : "Start a trace to see messages pass. It ends when you leave this page.";
  return html`
    <div class="card inline">
      <${Form} verb=${filter ? "Restart" : "Start"} fields=${fields} values=${query} submit=${start}>
        ${filter && button("Stop", () => setFilter(undefined))}
      <//>
    </div>
    ${error && html`<${Problem} error=${error} />`}
    ${log.hasGap && html`<p class="notice warn">The trace was interrupted, so some messages may be missing.</p>`}
    <${Card} title="Messages" actions=${[tally(log), isLive && badge("live", "good"), showNewer]}>
      ${rows.length > 0 ? html`<div onClick=${() => setHeld(shown)}>${rows}</div>` : html`<${Empty}>${idle}<//>`}
    <//>`;
}

/**
 * Polls until the signal. It goes on in a hidden tab, since people publish from another.
 * @param {string} vhost
 * @param {Filter} filter
 * @param {AbortSignal} signal
 * @param {(change: (log: Log) => Log) => void} update
 */
async function follow(vhost, filter, signal, update) {
  const address = path`live-traces/${vhost}/${crypto.getRandomValues(new Uint32Array(2)).join("-")}`;
  // If this is lost, the broker ends the trace a little later.
  const end = () => request(address, { method: "DELETE", keepalive: true }).catch(() => {});
  await send("POST", address, filter);
  addEventListener("pagehide", end, { signal });
  if (!signal.aborted) update((log) => log);
  while (!signal.aborted) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLIS));
    const caught = !signal.aborted && (await send("POST", address, filter).catch(gapUnlessRefused));
    if (caught && !signal.aborted) update((log) => extended(log, caught));
  }
  if (user.value) await end();
}

/**
 * @param {Error} failure
 * @returns {Caught}
 */
function gapUnlessRefused(failure) {
  if (failure instanceof Refusal && failure.status < 500) throw failure;
  return { items: [], missed: 0, started: true };
}

/**
 * @param {Log} log
 * @param {Caught} caught
 * @returns {Log}
 */
function extended(log, { items, missed, started }) {
  const added = items.map((message, index) => ({ ...message, number: log.seen + index })).reverse();
  return {
    messages: added.length > 0 ? [...added, ...log.messages].slice(0, MAX_SHOWN) : log.messages,
    seen: log.seen + items.length,
    missed: log.missed + missed,
    hasGap: log.hasGap || started,
  };
}

/** @param {Log} log */
function tally({ messages, seen, missed }) {
  const total = seen + missed;
  const text =
    messages.length < total ? `${count(messages.length)} recent of ${count(total)}` : counted(total, "message");
  return total > 0 && html`<span class="muted">${text}</span>`;
}

/**
 * @param {string} vhost
 * @param {Traced & {number: number}} message
 */
function row(vhost, message) {
  const { event, timestamp, queues, queue_count } = message;
  const lead = html`
    <span class="muted">${timeOfDay(timestamp)}</span>
    <span class="event">${queue_count === 0 ? badge("unroutable", "bad") : badge(event, event === "publish" ? "good" : undefined)}</span>
    <span class="way">${event === "publish" ? exchangeName(message.exchange) : queues[0]}</span>`;
  const more = {
    [event === "publish" ? "Routed to" : "Queue"]: queue_count > 0 && queueLinks(vhost, queues, queue_count),
    Client: `${message.user} on ${message.connection}`,
  };
  return html`<${MessageRow} key=${message.number} vhost=${vhost} message=${message} lead=${lead} more=${more} />`;
}
