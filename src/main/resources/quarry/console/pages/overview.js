import { count, rate } from "../core/format.js";
import { useApi } from "../core/load.js";
import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { depthChart, LONG, MESSAGE_RATES, rateChart, useSampled } from "../ui/history.js";
import { link, objectLink } from "../ui/labels.js";
import { Card, figures, Page } from "../ui/page.js";
import { Empty, loaded } from "../ui/states.js";
import { table } from "../ui/table.js";
import { NODE_COLUMNS, useCluster } from "./cluster.js";
import { findingText, SEVERITY_COLUMN } from "./doctor.js";

const TOP = "page=1&page_size=5";

/** For what has the broker look at every queue. */
const SLOW_POLL_MILLIS = 10_000;

export function OverviewPage() {
  const loading = useSampled("overview", LONG);
  /** @param {Overview} overview */
  const show = ({ queue_totals, object_totals, ...traffic }) => html`
    ${figures({
      Ready: count(queue_totals.messages_ready),
      Unacknowledged: count(queue_totals.messages_unacknowledged),
      Published: rate(traffic, "publish"),
      Delivered: rate(traffic, "deliver_get"),
      Queues: link("queues", count(object_totals.queues)),
      Connections: link("connections", count(object_totals.connections)),
      Consumers: link("consumers", count(object_totals.consumers)),
    })}
    <div class="columns">${rateChart(traffic, MESSAGE_RATES, LONG)}${depthChart(queue_totals, LONG)}</div>`;
  const context = loading.data ? `${loading.data.cluster_name} · Quarry ${loading.data.product_version}` : "Quarry";
  return html`
    <${Page} title="Overview" context=${context}>
      ${loaded(loading, show)}
      <div class="columns"><${Findings} /><${DeepestQueues} /></div>
      ${may("monitoring") && html`<${Nodes} />`}
    <//>`;
}

function Findings() {
  const loading = useApi(`doctor?${TOP}`, SLOW_POLL_MILLIS);
  /** @param {Page<Finding>} found */
  const show = ({ items }) =>
    items.length === 0
      ? html`<${Empty}>Nothing drops or strands messages.<//>`
      : table([SEVERITY_COLUMN, { label: "Problem", kind: "prose", cell: findingText }], items);
  const total = loading.data?.total_count;
  return html`
    <${Card} title="Doctor" actions=${total > 0 && link("doctor", `All ${count(total)}, with advice`)}>
      ${loaded(loading, show)}
    <//>`;
}

function DeepestQueues() {
  /** @type {import("../ui/table.js").Column<Queue>[]} */
  const columns = [
    { label: "Queue", kind: "name", cell: (queue) => objectLink("queue", queue.vhost, queue.name) },
    { label: "Vhost", kind: "name", cell: (queue) => queue.vhost },
    { label: "Messages", kind: "number", cell: (queue) => count(queue.messages) },
    { label: "Consumers", kind: "number", cell: (queue) => count(queue.consumers) },
  ];
  /** @param {Page<Queue>} found */
  function show({ items }) {
    const filled = items.filter((queue) => queue.messages);
    return filled.length === 0 ? html`<${Empty}>No queue holds a message.<//>` : table(columns, filled);
  }
  const loading = useApi(`queues?${TOP}&sort=messages&sort_reverse=true`, SLOW_POLL_MILLIS);
  return html`<${Card} title="Deepest queues">${loaded(loading, show)}<//>`;
}

function Nodes() {
  return html`<${Card} title="Nodes">${loaded(useCluster(), ({ members }) => table(NODE_COLUMNS, members))}<//>`;
}
