import { bytes, count, moment, text } from "../core/format.js";
import { bytesOf, hex, hexDump, indentedJson, textOf } from "../core/payload.js";
import { html, useMemo, useState } from "../core/preact.js";
import { code, objectLink, pairs } from "./labels.js";
import { facts } from "./page.js";
import { table } from "./table.js";

const PREVIEW_LENGTH = 160;

/** The table of deaths says all that these do. */
const DEATH_HEADER = /^x-(death$|(first|last)-death-)/;

/**
 * A message as one line, which opens to show all of it.
 * @param {{vhost: string, message: Message, lead: View, more?: Record<string, View>}} props
 */
export function MessageRow({ vhost, message, lead, more }) {
  const [isOpen, setOpen] = useState(false);
  const preview = useMemo(
    () => textOf(message)?.slice(0, PREVIEW_LENGTH) ?? hex(bytesOf(message).subarray(0, PREVIEW_LENGTH / 3)),
    [message],
  );
  return html`
    <details class="message" onToggle=${(/** @type {ToggleEvent} */ event) => setOpen(event.newState === "open")}>
      <summary>
        ${lead}
        <span class="key">${code(message.routing_key)}</span>
        <span class="preview">${preview}</span>
        <span class="size">${bytes(message.payload_bytes)}</span>
      </summary>
      ${isOpen && html`<div class="whole">${envelope(vhost, message, more)}<${Body} message=${message} />${history(vhost, message)}</div>`}
    </details>`;
}

/**
 * Any publisher can set this header, to anything.
 * @param {Message} message
 * @returns {Death[]} newest first
 */
export function deathsOf({ properties }) {
  const deaths = properties.headers?.["x-death"];
  /** @param {Table | null} death */
  const isDeath = (death) =>
    ["queue", "reason", "exchange"].every((field) => typeof death?.[field] === "string") &&
    Array.isArray(death?.["routing-keys"]);
  return Array.isArray(deaths) && deaths.every(isDeath) ? deaths : [];
}

/**
 * @param {string} vhost
 * @param {Message} message
 * @param {Record<string, View>} [more]
 */
function envelope(vhost, message, more) {
  const { headers = {}, ...properties } = message.properties;
  const hasDied = deathsOf(message).length > 0;
  const others = Object.entries(headers).filter(([name]) => !(hasDied && DEATH_HEADER.test(name)));
  return facts({
    Exchange: objectLink("exchange", vhost, message.exchange),
    "Routing key": code(message.routing_key),
    Redelivered: message.redelivered && "yes",
    ...more,
    Properties: pairs(properties),
    Headers: pairs(Object.fromEntries(others)),
  });
}

/**
 * @param {string} vhost
 * @param {Message} message
 */
function history(vhost, message) {
  const deaths = deathsOf(message);
  /** @type {import("./table.js").Column<Death>[]} */
  const columns = [
    { label: "Died in", kind: "name", cell: (death) => objectLink("queue", vhost, death.queue) },
    { label: "Reason", cell: (death) => death.reason },
    { label: "Times", kind: "number", cell: (death) => count(Number(death.count)) },
    { label: "First at", cell: (death) => moment(death.time * 1000) },
    { label: "Published to", kind: "name", cell: (death) => objectLink("exchange", vhost, death.exchange) },
    { label: "With key", kind: "name", cell: (death) => code(death["routing-keys"].map(text).join(", ")) },
  ];
  return deaths.length > 0 && html`<div class="deaths">${table(columns, deaths)}</div>`;
}

/** @param {{message: Message}} props */
function Body({ message }) {
  const [wanted, setWanted] = useState("");
  const [views, shownBytes] = useMemo(() => {
    const [raw, plain] = [bytesOf(message), textOf(message)];
    const all = { JSON: plain && indentedJson(plain), Text: plain, Hex: hexDump(raw) };
    return [Object.entries(all).filter(([, content]) => content), raw.length];
  }, [message]);
  if (views.length === 0) return html`<p class="muted">The body is empty.</p>`;
  const [current, content] = views.find(([name]) => name === wanted) ?? views[0];
  return html`
    <div class="body">
      <div class="switch" role="group" aria-label="Show the body as">
        ${views.map(([name]) => html`<button aria-pressed=${name === current} onClick=${() => setWanted(name)}>${name}</button>`)}
      </div>
      <pre tabindex="0" class=${current === "Hex" ? "hex" : undefined}>${content}</pre>
      ${shownBytes < message.payload_bytes && html`<small>The first ${bytes(shownBytes)} of ${bytes(message.payload_bytes)}.</small>`}
    </div>`;
}
