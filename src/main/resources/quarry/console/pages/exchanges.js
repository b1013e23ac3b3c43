import { addressOf, exchangeName, inVhost, path, withQuery } from "../core/address.js";
import { get, refuseIfTaken, send } from "../core/api.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { exchangeArguments } from "../forms/keys.js";
import { publish } from "../forms/publish.js";
import { attempt, confirm, openForm } from "../ui/dialog.js";
import { rateChart, SHORT, useSampled } from "../ui/history.js";
import { crumbs, flags, inspectLinks, objectLink, pairs, policyLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, facts, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { rateColumn } from "../ui/table.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";
import { bindingsFrom, bindingsTo } from "./bindings.js";

const DELAYED = "x-delayed-message";

/** @param {Exchange} exchange */
function typeOf({ type, durable, auto_delete, internal, policy }) {
  return [type, " ", flags({ transient: !durable, "auto-delete": auto_delete, internal, policy })];
}

/** @param {import("../core/route.js").Route} route */
export function ExchangesPage({ query: { vhost } }) {
  /** @type {import("../ui/table.js").Column<Exchange>[]} */
  const columns = [
    { label: "Name", sort: "name", kind: "name", cell: (row) => objectLink("exchange", row.vhost, row.name) },
    ...vhostColumn(vhost),
    { label: "Type", sort: "type", cell: typeOf },
    rateColumn("In", "publish_in"),
    rateColumn("Out", "publish_out"),
  ];
  const actions = [
    html`<${VhostPicker} />`,
    button("Add exchange", () => attempt("Add exchange", () => addExchange(vhost)), "primary"),
  ];
  return html`
    <${Page} title="Exchanges" actions=${actions}>
      ${list({ noun: "exchanges", source: inVhost("exchanges", vhost), columns })}
    <//>`;
}

/** @param {import("../core/route.js").Route} route */
export function ExchangePage({ names: [vhost, name] }) {
  const loading = useSampled(addressOf("exchange", { vhost, name }), SHORT);
  /** @param {Exchange} exchange */
  const show = (exchange) => html`
    <div class="columns">
      ${rateChart(exchange, { In: "publish_in", Out: "publish_out" }, SHORT)}
      <${Card} title="Details" actions=${inspectLinks("exchange", exchange)}>
        ${facts({
          Type: typeOf(exchange),
          Arguments: pairs(exchange.arguments),
          Policy: policyLink(vhost, exchange.policy),
          Bindings: !exchange.name && "Every queue is bound to it by its own name.",
        })}
      <//>
    </div>
    ${exchange.name && [bindingsFrom(exchange), bindingsTo("exchange", exchange)]}`;
  return html`
    <${Page} title=${name} context=${crumbs("Exchanges", vhost)} actions=${loading.data && actions(loading.data)}>
      ${loaded(loading, show)}
    <//>`;
}

/** @param {Exchange} exchange */
function actions(exchange) {
  const losses = exchange.type === DELAYED ? "its bindings and its delayed messages" : "its bindings";
  const remove = () =>
    confirm("Delete", exchange.name, `It goes with ${losses}, for good.`, async () => {
      await send("DELETE", addressOf("exchange", exchange));
      navigate(withQuery("exchanges", { vhost: exchange.vhost }));
    });
  return [
    !exchange.internal && button("Publish", () => publish(exchange), "primary"),
    !exchangeName(exchange.name).startsWith("amq.") && button("Delete", remove, "danger"),
  ];
}

/** @param {string | undefined} chosenVhost */
async function addExchange(chosenVhost) {
  /** @type {{exchange_types: Named[]}} */
  const { exchange_types } = await get("overview?columns=exchange_types");
  const types = exchange_types.map(({ name }) => name);
  /** @param {import("../ui/field.js").Values} values */
  const isDelayed = ({ type }) => type === DELAYED;
  openForm({
    title: "Add exchange",
    verb: "Add",
    values: { vhost: chosenVhost, durable: true },
    fields: [
      { name: "name", label: "Name", required: true },
      { name: "vhost", label: "Vhost", type: "vhost", half: true },
      { name: "type", label: "Type", options: types, half: true },
      {
        name: "routesAs",
        label: "Routes as",
        options: types.filter((type) => type !== DELAYED),
        when: isDelayed,
      },
      { name: "durable", label: "Durable", type: "checkbox", half: true },
      { name: "auto_delete", label: "Delete after its last binding", type: "checkbox", half: true },
      { name: "internal", label: "Internal: only other exchanges publish to it", type: "checkbox" },
      {
        name: "table",
        label: "Arguments",
        type: "table",
        keys: (values) => exchangeArguments(isDelayed(values) ? values.routesAs : values.type),
      },
    ],
    async submit({ vhost, name, routesAs, table, ...exchange }) {
      const address = addressOf("exchange", { vhost, name });
      await refuseIfTaken(path`exchanges/${vhost}`, name);
      await send("PUT", address, { ...exchange, arguments: { "x-delayed-type": routesAs, ...table } });
      navigate(address);
    },
  });
}
