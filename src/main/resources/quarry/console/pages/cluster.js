import { path } from "../core/address.js";
import { get, send } from "../core/api.js";
import { bytes, count, duration } from "../core/format.js";
import { useApi, useLoad } from "../core/load.js";
import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { attempt, confirm, openForm } from "../ui/dialog.js";
import { badge, stateBadge } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { table } from "../ui/table.js";

/** The cluster, whose members that answer come with their figures. */
export function useCluster() {
  return useLoad("cluster", async (signal) => {
    /** @type {[Cluster, Member[]]} */
    const [cluster, nodes] = await Promise.all([get("cluster", signal), get("nodes", signal)]);
    const members = cluster.members.map((member) => ({ ...nodes.find(({ name }) => name === member.name), ...member }));
    return { ...cluster, members };
  });
}

/** @param {Member} node */
function state({ running, drained, mem_alarm, disk_free_alarm }) {
  return [
    stateBadge(running ? "running" : "down"),
    drained && badge("drained", "warn"),
    mem_alarm && badge("memory alarm", "bad"),
    disk_free_alarm && badge("disk alarm", "bad"),
  ];
}

/** @param {Member} node */
const memory = ({ mem_used, mem_limit }) =>
  mem_limit
    ? html`<progress max=${mem_limit} value=${mem_used} aria-hidden="true" /> ${bytes(mem_used)} of ${bytes(mem_limit)}`
    : bytes(mem_used);

/** @type {import("../ui/table.js").Column<Member>[]} */
export const NODE_COLUMNS = [
  { label: "Node", kind: "name", cell: ({ name, address }) => html`${name}<small>${address}</small>` },
  { label: "State", cell: state },
  { label: "Memory", cell: memory },
  { label: "Free disk", kind: "number", cell: (node) => bytes(node.disk_free) },
  { label: "Uptime", kind: "number", cell: (node) => duration(node.uptime) },
];

/** @type {import("../ui/table.js").Column<Group>[]} */
const GROUP_COLUMNS = [
  { label: "Group", cell: ({ id }) => (id === 0 ? "0 (definitions)" : id) },
  { label: "Leader", cell: ({ leader }) => leader ?? badge("none", "bad") },
  {
    label: "Replicas",
    cell: ({ replicas, current }) =>
      replicas.map((name) => (current.includes(name) ? badge(name, "good") : badge(`${name} is behind`, "warn"))),
  },
  { label: "Term", kind: "number", cell: (group) => count(group.term) },
  { label: "Log", kind: "number", cell: (group) => bytes(group.log_bytes) },
];

export function ClusterPage() {
  const loading = useCluster();
  const isChangeable = Boolean(loading.data?.cluster_id) && may("administrator");
  /** @param {Cluster} cluster */
  const show = ({ members, groups }) => html`
    <${Card} title="Nodes">
      ${table(isChangeable ? [...NODE_COLUMNS, { label: "", cell: controls }] : NODE_COLUMNS, members)}
    <//>
    ${groups.length > 0 && html`<${Card} title="Replication groups">${table(GROUP_COLUMNS, groups)}<//>`}`;
  const context = loading.data && (loading.data.cluster_id || "A single node");
  return html`
    <${Page} title="Cluster" context=${context} actions=${isChangeable && button("Add node", addNode, "primary")}>
      ${loaded(loading, show)}
      <${Listeners} />
    <//>`;
}

function Listeners() {
  /** @type {import("../ui/table.js").Column<Listener>[]} */
  const columns = [
    { label: "Node", sort: "node", kind: "name", cell: (listener) => listener.node },
    { label: "Protocol", sort: "protocol", cell: (listener) => listener.protocol },
    { label: "Address", cell: (listener) => listener.ip_address },
    { label: "Port", sort: "port", kind: "number", cell: (listener) => listener.port },
  ];
  return loaded(useApi("overview?columns=listeners"), ({ listeners }) =>
    list({ title: "Listeners", noun: "listeners", source: listeners, columns, searchIn: ["node", "protocol", "port"] }),
  );
}

/** @param {Member} node */
function controls({ name, drained }) {
  const address = path`cluster/nodes/${name}`;
  const revive = () => attempt(`Revive ${name}`, () => send("DELETE", `${address}/drain`));
  const drain = () =>
    confirm("Drain", name, "It hands its groups over, closes its connections and takes no new ones.", () =>
      send("PUT", `${address}/drain`),
    );
  const remove = () =>
    confirm("Remove", name, "It leaves the cluster for good, and stops if it runs.", () => send("DELETE", address));
  const check = () =>
    attempt(`Can ${name} stop?`, () => get(`${address}/can-stop`), "Yes. Every group keeps its majority without it.");
  return [
    button("Can it stop?", check),
    drained ? button("Revive", revive) : button("Drain", drain),
    button("Remove", remove, "danger"),
  ];
}

function addNode() {
  openForm({
    title: "Add node",
    text: "The node must be running, with an empty data folder. This waits until it holds its groups.",
    verb: "Add",
    fields: [
      { name: "name", label: "Name", required: true },
      {
        name: "address",
        label: "Address",
        required: true,
        hint: "The host and port on which it listens for other nodes.",
      },
    ],
    submit: (node) => send("POST", "cluster/nodes", node),
  });
}
