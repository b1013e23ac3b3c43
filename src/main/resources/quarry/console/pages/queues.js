import { addressOf, inVhost, path } from "../core/address.js";
import { refuseIfTaken, send } from "../core/api.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { queueArguments } from "../forms/keys.js";
import { openForm } from "../ui/dialog.js";
import { flags, objectLink, stateBadge } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Page } from "../ui/page.js";
import { countColumn, rateColumn } from "../ui/table.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";

/** @param {Queue} queue */
export const queueState = (queue) => stateBadge(queue.paused ? "paused" : queue.state);

/** @param {Queue} queue */
export function queueFeatures(queue) {
  /** @param {string} key */
  const has = (key) => `x-${key}` in queue.arguments || key in queue.effective_policy_definition;
  return flags({
    transient: !queue.durable,
    exclusive: queue.exclusive,
    "auto-delete": queue.auto_delete,
    TTL: has("message-ttl"),
    limit: has("max-length") || has("max-length-bytes"),
    DLX: has("dead-letter-exchange"),
    policy: queue.policy ?? queue.operator_policy,
  });
}

/** @param {import("../core/route.js").Route} route */
export function QueuesPage({ query: { vhost } }) {
  /** @type {import("../ui/table.js").Column<Queue>[]} */
  const columns = [
    { label: "Name", sort: "name", kind: "name", cell: (queue) => objectLink("queue", queue.vhost, queue.name) },
    ...vhostColumn(vhost),
    countColumn("Ready", "messages_ready"),
    countColumn("Unacked", "messages_unacknowledged"),
    countColumn("Consumers", "consumers"),
    rateColumn("In", "publish"),
    rateColumn("Out", "deliver_get"),
    { label: "State", cell: queueState },
    { label: "Type", sort: "type", cell: (queue) => [queue.type, " ", queueFeatures(queue)] },
  ];
  const actions = [html`<${VhostPicker} />`, button("Add queue", () => addQueue(vhost), "primary")];
  return html`
    <${Page} title="Queues" actions=${actions}>${list({ noun: "queues", source: inVhost("queues", vhost), columns })}<//>`;
}

/** @param {string | undefined} chosenVhost */
function addQueue(chosenVhost) {
  /** @param {import("../ui/field.js").Values} values */
  const mayBeClassic = ({ type }) => type !== "quorum";
  openForm({
    title: "Add queue",
    verb: "Add",
    values: { vhost: chosenVhost, durable: true },
    fields: [
      { name: "name", label: "Name", required: true },
      { name: "vhost", label: "Vhost", type: "vhost", half: true },
      { name: "type", label: "Type", options: ["default", "classic", "quorum"], half: true },
      { name: "durable", label: "Durable", type: "checkbox", half: true, when: mayBeClassic },
      {
        name: "auto_delete",
        label: "Delete after its last consumer",
        type: "checkbox",
        half: true,
        when: mayBeClassic,
      },
      { name: "arguments", label: "Arguments", type: "table", keys: ({ type }) => queueArguments(type) },
    ],
    async submit({ vhost, name, type, ...queue }) {
      const address = addressOf("queue", { vhost, name });
      await refuseIfTaken(path`queues/${vhost}`, name);
      await send("PUT", address, { ...queue, type: type === "default" ? undefined : type });
      navigate(address);
    },
  });
}
