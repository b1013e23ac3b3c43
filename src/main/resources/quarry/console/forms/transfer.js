// Move and redrive.

import { addressOf, path } from "../core/address.js";
import { get, send } from "../core/api.js";
import { count, counted } from "../core/format.js";
import { html } from "../core/preact.js";
import { openForm } from "../ui/dialog.js";

/** Short requests show progress, can be stopped between them, and outlast no proxy's patience. */
const MESSAGES_PER_REQUEST = 10_000;

/** @type {import("../ui/field.js").Field} */
const LIMIT = { name: "limit", label: "At most", type: "number", hint: "Empty for all that are ready now." };

/** @param {InVhost} queue */
export function move(queue) {
  openForm({
    title: `Move messages from ${queue.name}`,
    text: "They keep their order and their properties. Closing this stops the move, and loses none.",
    verb: "Move",
    staysOpen: true,
    fields: [
      { name: "destination", label: "To queue", required: true, suggest: () => path`queues/${queue.vhost}` },
      LIMIT,
    ],
    submit: (values, progress) => transfer(queue, "move", values, progress),
  });
}

/** @param {InVhost} queue */
export function redrive(queue) {
  openForm({
    title: `Redrive dead letters from ${queue.name}`,
    text: "Each goes back to the queue where it died last. Closing this stops the redrive, and loses none.",
    verb: "Redrive",
    staysOpen: true,
    fields: [LIMIT],
    submit: (values, progress) => transfer(queue, "redrive", values, progress),
  });
}

/**
 * @param {InVhost} queue
 * @param {"move" | "redrive"} operation
 * @param {import("../ui/field.js").Values} values
 * @param {import("../ui/form.js").Progress} progress
 */
async function transfer(queue, operation, { destination, limit }, { report, signal }) {
  const address = addressOf("queue", queue);
  const { messages_ready = 0 } = await get(`${address}?columns=messages_ready`);
  const total = Math.min(messages_ready, limit === "" ? Number.POSITIVE_INFINITY : Number(limit));
  /** @type {Transfer} */
  let last = { moved: 0, skipped: 0, remaining: messages_ready, reasons: [] };
  let moved = 0;
  while (moved < total && !signal.aborted) {
    report(
      html`<progress max=${total} value=${moved} aria-label="Progress" /><p>${count(moved)} of ${count(total)}</p>`,
    );
    const wanted = Math.min(MESSAGES_PER_REQUEST, total - moved);
    last = await send("POST", `${address}/${operation}`, { destination, count: wanted });
    moved += last.moved;
    if (last.moved < wanted) break;
  }
  const skipped = last.skipped > 0 && ` Skipped ${count(last.skipped)}: ${last.reasons.join("; ")}.`;
  report(html`
    <p class="notice ${skipped ? "warn" : "good"}">
      Moved ${counted(moved, "message")}, which leaves ${count(last.remaining)}.${skipped}
    </p>`);
}
