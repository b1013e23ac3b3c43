import { path } from "../core/address.js";
import { count, perSecond } from "../core/format.js";
import { html } from "../core/preact.js";
import { Chart } from "../ui/chart.js";
import { MESSAGE_RATES, useWatched } from "../ui/history.js";
import { crumbs, link, userLink, vhostLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { Card, facts, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { countColumn, rateColumn } from "../ui/table.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";
import { consumerList } from "./consumers.js";

/** @param {Channel} channel */
const modeOf = ({ confirm, transactional }) => (confirm && "confirms") || (transactional && "transactions") || "plain";

/**
 * @param {string | undefined} vhost
 * @returns {import("../ui/table.js").Column<Channel>[]}
 */
export const channelColumns = (vhost) => [
  { label: "Name", sort: "name", kind: "name", cell: ({ name }) => link(path`channels/${name}`, name) },
  ...vhostColumn(vhost),
  { label: "User", sort: "user", kind: "name", cell: (row) => row.user },
  { label: "Mode", cell: modeOf },
  countColumn("Consumers", "consumer_count"),
  countColumn("Unacked", "messages_unacknowledged"),
  rateColumn("Published", "publish"),
  rateColumn("Delivered", "deliver_get"),
];

/** @param {import("../core/route.js").Route} route */
export function ChannelsPage({ query: { vhost } }) {
  const source = vhost ? path`vhosts/${vhost}/channels` : "channels";
  return html`
    <${Page} title="Channels" actions=${html`<${VhostPicker} />`}>
      ${list({ noun: "channels", source, columns: channelColumns(vhost), searchIn: ["name", "user"] })}
    <//>`;
}

/** @param {import("../core/route.js").Route} route */
export function ChannelPage({ names: [name] }) {
  const loading = useWatched(path`channels/${name}`, MESSAGE_RATES, "message_stats");
  /** @param {Channel & Consumed} channel */
  const show = (channel) => html`
    <div class="columns">
      <${Card} title="Details">
        ${facts({
          Connection: link(path`connections/${channel.connection_details.name}`, channel.connection_details.name),
          User: userLink(channel.user),
          Vhost: vhostLink(channel.vhost),
          Node: channel.node,
          Mode: modeOf(channel),
          Prefetch: channel.prefetch_count ? count(channel.prefetch_count) : "no limit",
          Unacknowledged: count(channel.messages_unacknowledged),
          Unconfirmed: count(channel.messages_unconfirmed),
        })}
      <//>
      <${Chart} title="Message rates" lines=${loading.rates} format=${perSecond} />
    </div>
    ${consumerList(channel.consumer_details, channel.vhost, "Consumers")}`;
  return html`<${Page} title=${name} context=${crumbs("Channels")}>${loaded(loading, show)}<//>`;
}
