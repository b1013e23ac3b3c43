import { path } from "../core/address.js";
import { request, utf8Header } from "../core/api.js";
import { bytes, duration, moment } from "../core/format.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { Chart } from "../ui/chart.js";
import { openForm } from "../ui/dialog.js";
import { useWatched } from "../ui/history.js";
import { crumbs, flags, link, pairs, stateBadge, userLink, vhostLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, facts, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { countColumn } from "../ui/table.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";
import { channelColumns } from "./channels.js";

/** @param {Connection} connection */
const protocolOf = ({ protocol, ssl_protocol }) => [protocol, " ", flags({ TLS: ssl_protocol })];

/** @param {import("../core/route.js").Route} route */
export function ConnectionsPage({ query: { vhost } }) {
  /** @type {import("../ui/table.js").Column<Connection>[]} */
  const columns = [
    {
      label: "Name",
      sort: "name",
      kind: "name",
      cell: ({ name, user_provided_name: given }) =>
        html`${link(path`connections/${name}`, given || name)}${given && html`<small>${name}</small>`}`,
    },
    ...vhostColumn(vhost),
    { label: "User", sort: "user", kind: "name", cell: (row) => row.user },
    { label: "Protocol", sort: "protocol", cell: protocolOf },
    { label: "State", sort: "state", cell: (row) => stateBadge(row.state) },
    countColumn("Channels", "channels"),
    { label: "Received", sort: "recv_oct", kind: "number", cell: (row) => bytes(row.recv_oct) },
    { label: "Sent", sort: "send_oct", kind: "number", cell: (row) => bytes(row.send_oct) },
    { label: "Since", sort: "connected_at", cell: (row) => moment(row.connected_at) },
  ];
  const source = vhost ? path`vhosts/${vhost}/connections` : "connections";
  return html`
    <${Page} title="Connections" actions=${html`<${VhostPicker} />`}>
      ${list({ noun: "connections", source, columns, searchIn: ["name", "user_provided_name", "user", "protocol"] })}
    <//>`;
}

/** @param {import("../core/route.js").Route} route */
export function ConnectionPage({ names: [name] }) {
  const address = path`connections/${name}`;
  const loading = useWatched(address, { Received: "recv_oct", Sent: "send_oct" });

  /** @param {Connection} connection */
  const show = (connection) => html`
    <div class="columns">
      <${Card} title="Details">${details(connection)}<//>
      <${Chart} title="Traffic" lines=${loading.rates} format=${(/** @type {number} */ rate) => `${bytes(rate)}/s`} />
    </div>
    ${list({ title: "Channels", noun: "channels", source: `${address}/channels`, columns: channelColumns(connection.vhost) })}
    <${Card} title="Client">${facts({ Properties: pairs(connection.client_properties) || "none" })}<//>`;
  return html`
    <${Page} title=${loading.data?.user_provided_name || name} context=${crumbs("Connections")}
      actions=${loading.data && button("Close connection", () => close(name), "danger")}>
      ${loaded(loading, show)}
    <//>`;
}

/** @param {Connection} connection */
function details(connection) {
  return facts({
    Name: connection.name,
    State: stateBadge(connection.state),
    Protocol: protocolOf(connection),
    User: [userLink(connection.user), ` by ${connection.auth_mechanism}`],
    Vhost: vhostLink(connection.vhost),
    Node: connection.node,
    Since: moment(connection.connected_at),
    Heartbeat: connection.timeout ? duration(connection.timeout * 1000) : "off",
    Cipher: connection.ssl_cipher,
    Certificate: connection.peer_cert_subject,
  });
}

/** @param {string} name */
function close(name) {
  openForm({
    title: `Close ${name}?`,
    text: "What it has not acknowledged goes back to the queues. The client may connect again.",
    verb: "Close connection",
    destroys: true,
    values: { reason: "Closed in the console" },
    fields: [{ name: "reason", label: "Reason", hint: "The client is told this." }],
    async submit({ reason }) {
      await request(path`connections/${name}`, { method: "DELETE", headers: { "X-Reason": utf8Header(reason) } });
      navigate("connections");
    },
  });
}
