import { inVhost, path } from "../core/address.js";
import { count } from "../core/format.js";
import { html } from "../core/preact.js";
import { flags, link, objectLink, stateBadge } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { Page } from "../ui/page.js";
import { VhostPicker } from "../ui/vhost-picker.js";

/** @param {import("../core/route.js").Route} route */
export function ConsumersPage({ query: { vhost } }) {
  return html`
    <${Page} title="Consumers" actions=${html`<${VhostPicker} />`}>${consumerList(inVhost("consumers", vhost), vhost)}<//>`;
}

/**
 * @param {string | Consumer[]} source
 * @param {string | undefined} vhost of all of them
 * @param {string} [title]
 */
export function consumerList(source, vhost, title) {
  /** @type {import("../ui/table.js").Column<Consumer>[]} */
  const columns = [
    { label: "Tag", sort: "consumer_tag", kind: "name", cell: (row) => row.consumer_tag },
    {
      label: "Queue",
      sort: "queue.name",
      kind: "name",
      cell: ({ queue }) =>
        html`${objectLink("queue", queue.vhost, queue.name)}${!vhost && html`<small>${queue.vhost}</small>`}`,
    },
    {
      label: "Channel",
      sort: "channel_details.name",
      kind: "name",
      cell: ({ channel_details: { name, user } }) => html`${link(path`channels/${name}`, name)}<small>${user}</small>`,
    },
    { label: "State", cell: (row) => [stateBadge(row.activity_status), flags({ "auto-ack": !row.ack_required })] },
    {
      label: "Prefetch",
      sort: "prefetch_count",
      kind: "number",
      cell: (row) => count(row.prefetch_count || undefined),
    },
    {
      label: "Unacked",
      sort: "messages_unacknowledged",
      kind: "number",
      cell: (row) => count(row.messages_unacknowledged),
    },
  ];
  return list({
    title,
    noun: "consumers",
    source,
    columns,
    searchIn: ["consumer_tag", "queue.name", "channel_details.name"],
  });
}
