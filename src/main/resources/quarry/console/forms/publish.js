import { addressOf, exchangeName } from "../core/address.js";
import { send } from "../core/api.js";
import { html } from "../core/preact.js";
import { openForm } from "../ui/dialog.js";
import { HEADERS, PROPERTIES } from "./keys.js";

const [TRANSIENT, PERSISTENT] = [1, 2];

/**
 * @param {InVhost} exchange
 * @param {string} [queue] to publish to by its name
 */
export function publish(exchange, queue) {
  openForm({
    title: `Publish to ${queue ?? exchangeName(exchange.name)}`,
    verb: "Publish",
    staysOpen: true,
    values: { routing_key: queue, persistent: true },
    fields: [
      { name: "routing_key", label: "Routing key", when: () => queue === undefined },
      { name: "payload", label: "Body", type: "textarea" },
      { name: "persistent", label: "Persistent", type: "checkbox", half: true },
      { name: "isBase64", label: "The body is in base64", type: "checkbox", half: true },
      { name: "headers", label: "Headers", type: "table", keys: () => HEADERS },
      { name: "properties", label: "Properties", type: "table", keys: () => PROPERTIES },
    ],
    async submit({ routing_key, payload, persistent, isBase64, headers, properties }, { report }) {
      const { routed } = await send("POST", `${addressOf("exchange", exchange)}/publish`, {
        routing_key,
        payload,
        payload_encoding: isBase64 ? "base64" : "string",
        properties: {
          delivery_mode: persistent ? PERSISTENT : TRANSIENT,
          ...properties,
          ...(Object.keys(headers).length > 0 && { headers }),
        },
      });
      report(
        routed
          ? html`<p class="notice good">The message was published and confirmed.</p>`
          : html`<p class="notice warn">No queue took the message, so it is gone.</p>`,
      );
    },
  });
}
