import { addressOf, exchangeName, inVhost, path } from "../core/address.js";
import { send } from "../core/api.js";
import { html } from "../core/preact.js";
import { BINDING_ARGUMENTS } from "../forms/keys.js";
import { confirm, openForm } from "../ui/dialog.js";
import { code, flags, objectLink, pairs } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Page } from "../ui/page.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";

/** @typedef {import("../ui/table.js").Column<Binding>} Column */

const LIST = { noun: "bindings", searchIn: ["source", "destination", "routing_key"] };

/** @type {Column} */
const SOURCE = {
  label: "From",
  sort: "source",
  kind: "name",
  cell: (row) => objectLink("exchange", row.vhost, row.source),
};

/** @type {Column} */
const DESTINATION = {
  label: "To",
  sort: "destination",
  kind: "name",
  cell: ({ destination_type: kind, vhost, destination }) => [
    objectLink(kind, vhost, destination),
    " ",
    flags({ exchange: kind === "exchange" }),
  ],
};

/** @type {Column[]} */
const REST = [
  { label: "Routing key", sort: "routing_key", kind: "name", cell: (row) => code(row.routing_key) },
  { label: "Arguments", kind: "prose", cell: (row) => pairs(row.arguments) },
  { label: "", cell: (row) => row.source && button("Unbind", () => unbind(row), "danger") },
];

/** @param {import("../core/route.js").Route} route */
export function BindingsPage({ query: { vhost } }) {
  const actions = [html`<${VhostPicker} />`, button("Add binding", () => bind({ vhost }), "primary")];
  return html`
    <${Page} title="Bindings" actions=${actions}>
      ${list({ ...LIST, source: `${inVhost("bindings", vhost)}?skip_default=true`, columns: [SOURCE, DESTINATION, ...vhostColumn(vhost), ...REST] })}
    <//>`;
}

/** @param {InVhost} exchange */
export function bindingsFrom(exchange) {
  return list({
    ...LIST,
    title: "Outgoing bindings",
    source: `${addressOf("exchange", exchange)}/bindings/source`,
    columns: [DESTINATION, ...REST],
    actions: button("Bind to…", () => bind({ vhost: exchange.vhost, source: exchange.name })),
  });
}

/**
 * @param {Kind} kind
 * @param {InVhost} object
 */
export function bindingsTo(kind, object) {
  return list({
    ...LIST,
    title: "Incoming bindings",
    source: `${addressOf(kind, object)}/bindings${kind === "exchange" ? "/destination" : ""}`,
    columns: [SOURCE, ...REST],
    actions: button("Bind from…", () =>
      bind({ vhost: object.vhost, destination_type: kind, destination: object.name }),
    ),
  });
}

/** @param {import("../ui/field.js").Values} binding */
function endsOf({ vhost, source, destination_type, destination }) {
  return path`bindings/${vhost}/e/${exchangeName(source)}/${destination_type[0]}/${destination}`;
}

/** @param {Partial<Binding>} values */
function bind(values) {
  openForm({
    title: "Add binding",
    verb: "Bind",
    values,
    fields: [
      { name: "vhost", label: "Vhost", type: "vhost", when: () => !values.source && !values.destination },
      { name: "source", label: "From exchange", required: true, suggest: ({ vhost }) => inVhost("exchanges", vhost) },
      { name: "destination_type", label: "To a", options: ["queue", "exchange"], half: true },
      {
        name: "destination",
        label: "Named",
        required: true,
        half: true,
        suggest: ({ vhost, destination_type }) => inVhost(`${destination_type}s`, vhost),
      },
      { name: "routing_key", label: "Routing key" },
      { name: "arguments", label: "Arguments", type: "table", keys: () => BINDING_ARGUMENTS },
    ],
    submit: (binding) =>
      send("POST", endsOf(binding), { routing_key: binding.routing_key, arguments: binding.arguments }),
  });
}

/** @param {Binding} binding */
function unbind(binding) {
  const { source, destination, routing_key, properties_key } = binding;
  confirm("Unbind", `${destination} from ${source}`, `Messages stop coming by the key "${routing_key}".`, () =>
    send("DELETE", `${endsOf(binding)}/${encodeURIComponent(properties_key)}`),
  );
}
