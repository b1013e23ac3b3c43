import { addressOf, withQuery } from "../core/address.js";
import { get } from "../core/api.js";
import { count } from "../core/format.js";
import { ONCE, reloadAll, useLoad } from "../core/load.js";
import { html, useState } from "../core/preact.js";
import { badge } from "../ui/labels.js";
import { deathsOf, MessageRow } from "../ui/message.js";
import { button, Card } from "../ui/page.js";
import { Empty, loaded } from "../ui/states.js";

const PAGE = { count: 25, truncate: 64 * 1024 };

/** @typedef {{cursor: string, first: number}} Place where a page starts, and the number of its first message */

/**
 * A queue's messages, a page at a time. It does not poll, so that what is being read stays.
 * @param {{queue: InVhost}} props
 */
export function Browser({ queue }) {
  const [trail, setTrail] = useState(/** @type {Place[]} */ ([{ cursor: "", first: 1 }]));
  const place = trail[trail.length - 1];
  const address = withQuery(`${addressOf("queue", queue)}/messages`, { ...PAGE, cursor: place.cursor });
  const loading = useLoad(address, async (signal) => ({ ...(await get(address, signal)), place }), ONCE);

  /** @param {{items: Browsed[], next_cursor: string | null, place: Place}} page */
  function show({ items, next_cursor, place: { first } }) {
    const rows = items.map(
      (message, index) =>
        html`<${MessageRow} key=${first + index} vhost=${queue.vhost} message=${message} lead=${lead(message, first + index)}
          more=${{ Deliveries: message.delivery_count > 0 && count(message.delivery_count) }} />`,
    );
    const next = () =>
      next_cursor &&
      first === place.first &&
      setTrail([...trail, { cursor: next_cursor, first: first + items.length }]);
    return html`
      ${items.length === 0 ? html`<${Empty}>No messages.<//>` : rows}
      <div class="bar pager">
        <span>Browsing neither takes nor marks a message.</span>
        <div class="actions">
          <button disabled=${trail.length === 1} onClick=${() => setTrail(trail.slice(0, -1))}>Previous</button>
          <button disabled=${!next_cursor} onClick=${next}>Next</button>
        </div>
      </div>`;
  }
  return html`<${Card} title="Messages" actions=${button("Refresh", reloadAll)}>${loaded(loading, show)}<//>`;
}

/**
 * @param {Browsed} message
 * @param {number} number
 */
function lead(message, number) {
  const [death] = deathsOf(message);
  return html`
    <span class="muted ordinal">${count(number)}</span>
    ${message.state !== "ready" && badge(message.state, "warn")}${death && badge(death.reason, "bad")}`;
}
