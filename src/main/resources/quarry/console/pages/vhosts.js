import { path, withQuery } from "../core/address.js";
import { refuseIfTaken, send } from "../core/api.js";
import { counted } from "../core/format.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { Limits } from "../forms/limits.js";
import { confirm, openForm } from "../ui/dialog.js";
import { depthChart, LONG, MESSAGE_RATES, rateChart, useSampled } from "../ui/history.js";
import { crumbs, flags, link, tagBadges, vhostLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, facts, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { countColumn, rateColumn } from "../ui/table.js";
import { chosenVhost } from "../ui/vhost-picker.js";
import { permissionLists } from "./permissions.js";

export function VhostsPage() {
  /** @type {import("../ui/table.js").Column<Vhost>[]} */
  const columns = [
    {
      label: "Name",
      sort: "name",
      kind: "name",
      cell: (row) => html`${vhostLink(row.name)}<small>${row.description}</small>`,
    },
    { label: "Tags", kind: "name", cell: (row) => [tagBadges(row.tags), flags({ tracing: row.tracing })] },
    countColumn("Ready", "messages_ready"),
    countColumn("Unacked", "messages_unacknowledged"),
    rateColumn("Published", "publish"),
    rateColumn("Delivered", "deliver_get"),
  ];
  return html`
    <${Page} title="Vhosts" actions=${button("Add vhost", () => edit(), "primary")}>
      ${list({ noun: "vhosts", source: "vhosts", columns, searchIn: ["name", "description"] })}
    <//>`;
}

/** @param {import("../core/route.js").Route} route */
export function VhostPage({ names: [name] }) {
  const loading = useSampled(path`vhosts/${name}`, LONG);
  const contents = ["Queues", "Exchanges", "Topology"].map((page) =>
    link(withQuery(page.toLowerCase(), { vhost: name }), page),
  );
  /** @param {Vhost} vhost */
  const show = (vhost) => html`
    <div class="columns">
      ${rateChart(vhost, MESSAGE_RATES, LONG)}${depthChart(vhost, LONG)}
      <${Card} title="Details" actions=${contents}>
        ${facts({
          Description: vhost.description || undefined,
          Tags: vhost.tags.length > 0 && tagBadges(vhost.tags),
          "Default queue type": vhost.default_queue_type,
          Firehose: vhost.tracing ? "on" : "off",
        })}
      <//>
      <${Limits} of="vhost" name=${name} />
    </div>
    ${permissionLists({ vhost: name })}`;
  const actions = loading.data && [
    button("Edit", () => edit(loading.data)),
    button("Delete", () => remove(loading.data), "danger"),
  ];
  return html`<${Page} title=${name} context=${crumbs("Vhosts")} actions=${actions}>${loaded(loading, show)}<//>`;
}

/** @param {Vhost} [given] */
function edit(given) {
  openForm({
    title: given ? `Edit ${given.name}` : "Add vhost",
    verb: given ? "Save" : "Add",
    values: { ...given, tags: given?.tags.join(", ") },
    fields: [
      { name: "name", label: "Name", required: true, when: () => !given },
      { name: "description", label: "Description" },
      { name: "tags", label: "Tags", hint: "With commas between them.", half: true },
      { name: "default_queue_type", label: "Default queue type", options: ["classic", "quorum"], half: true },
      { name: "tracing", label: "Firehose: copy all traffic to amq.rabbitmq.trace", type: "checkbox" },
    ],
    async submit({ name, description, tags, default_queue_type, tracing }) {
      if (!given) await refuseIfTaken("vhosts", name);
      await send("PUT", path`vhosts/${name}`, { description, tags, default_queue_type, tracing });
      if (!given) navigate(path`vhosts/${name}`);
    },
  });
}

/** @param {Vhost} vhost */
function remove({ name, messages = 0 }) {
  confirm(
    "Delete",
    name,
    `It goes with all its queues and exchanges and ${counted(messages, "message")}, for good.`,
    async () => {
      await send("DELETE", path`vhosts/${name}`);
      chosenVhost.set("");
      navigate("vhosts");
    },
  );
}
