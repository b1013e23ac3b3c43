import { addressOf, exchangeName, path, withQuery } from "../core/address.js";
import { send } from "../core/api.js";
import { count, counted } from "../core/format.js";
import { useApi, useLoad } from "../core/load.js";
import { html } from "../core/preact.js";
import { setQuery } from "../core/route.js";
import { Form } from "../ui/form.js";
import { Graph } from "../ui/graph.js";
import { queueLinks } from "../ui/labels.js";
import { button, Card } from "../ui/page.js";
import { Empty, loaded, Problem } from "../ui/states.js";
import { oneVhostPage } from "../ui/vhost-picker.js";

const POLL_MILLIS = 10_000;
const MAX_NAMED_QUEUES = 10;

export const TopologyPage = oneVhostPage("Topology", "The ways that messages can take", Topology);

/** @param {{vhost: string, query: import("../core/route.js").Route["query"]}} props */
function Topology({ vhost, query: { exchange, queue, from, key = "", headers = "{}" } }) {
  const map = useApi(withQuery(path`topology/${vhost}`, { exchange, queue }), POLL_MILLIS);
  const explained = useLoad(
    JSON.stringify([from, key, headers]),
    () => explain(vhost, from, key, headers),
    POLL_MILLIS,
  );
  const route = explained.error ? undefined : explained.data;

  /** @type {import("../ui/field.js").Field[]} */
  const fields = [
    { name: "from", label: "Publish to", required: true, suggest: () => path`exchanges/${vhost}` },
    { name: "key", label: "Routing key" },
    { name: "headers", label: "Headers, as JSON", placeholder: "{}" },
  ];
  const values = { from: from ?? exchange, key, headers: headers === "{}" ? "" : headers };
  const focus = exchange ?? queue;

  /** @param {RouteMap} found */
  function show(found) {
    if (found.places.length === 0 && !route) return html`<${Empty}>Nothing is bound in this vhost.<//>`;
    const excerpt = `${count(found.links.length)} of ${counted(found.link_count, "link")}. The page of a queue or an exchange leads to its own.`;
    return html`
      ${found.links.length < found.link_count && html`<p class="lead">This shows ${excerpt}</p>`}
      <${Graph} vhost=${vhost} map=${found} route=${route} />`;
  }
  return html`
    <div class="card inline">
      <${Form} verb="Show route" fields=${fields} values=${values}
        submit=${async (/** @type {Record<string, string>} */ entered) => setQuery(entered)}>
        ${from && button("Clear", () => setQuery({ from: "", key: "", headers: "" }))}
      <//>
    </div>
    ${explained.error && html`<${Problem} error=${explained.error} />`}${route && outcome(vhost, route)}
    <${Card} title=${focus ? `Around ${focus}` : "Whole vhost"}
      actions=${focus && button("Show all", () => setQuery({ exchange: "", queue: "" }))}>
      ${loaded(map, show)}
    <//>`;
}

/**
 * @param {string} vhost
 * @param {string | undefined} from
 * @param {string} key
 * @param {string} headers
 * @returns {Promise<(Explanation & {from: string, key: string}) | undefined>}
 */
async function explain(vhost, from, key, headers) {
  if (!from) return undefined;
  const message = { routing_key: key, properties: { headers: JSON.parse(headers) } };
  const explanation = await send("POST", `${addressOf("exchange", { vhost, name: from })}/explain`, message).catch(
    (failure) => {
      throw failure.status === 404 ? new Error(`There is no exchange "${from}".`) : failure;
    },
  );
  return { ...explanation, key, from: from === exchangeName("") ? "" : from };
}

/**
 * @param {string} vhost
 * @param {Explanation & {from: string, key: string}} route
 */
function outcome(vhost, { queues, from, key }) {
  const message = `A message to ${exchangeName(from)} with the key "${key}"`;
  if (queues.length === 0) return html`<p class="notice warn" role="status">${message} would reach no queue.</p>`;
  const names = queueLinks(vhost, queues.slice(0, MAX_NAMED_QUEUES), queues.length);
  return html`<p class="notice good" role="status">${message} would reach ${names}.</p>`;
}
