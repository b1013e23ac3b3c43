import { addressOf, withQuery } from "../core/address.js";
import { send } from "../core/api.js";
import { bytes, count, counted, rate } from "../core/format.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { publish } from "../forms/publish.js";
import { move, redrive } from "../forms/transfer.js";
import { attempt, confirm } from "../ui/dialog.js";
import { depthChart, MESSAGE_RATES, rateChart, SHORT, useSampled } from "../ui/history.js";
import { crumbs, inspectLinks, pairs, policyLink } from "../ui/labels.js";
import { button, Card, facts, figures, Page, tabs } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { bindingsTo } from "./bindings.js";
import { Browser } from "./browser.js";
import { consumerList } from "./consumers.js";
import { queueFeatures, queueState } from "./queues.js";

/** @param {import("../core/route.js").Route} route */
export function QueuePage({ names: [vhost, name] }) {
  const loading = useSampled(addressOf("queue", { vhost, name }), SHORT);
  /** @param {Queue & Consumed} queue */
  const show = (queue) => [
    figures({
      State: queueState(queue),
      Ready: count(queue.messages_ready),
      Unacknowledged: count(queue.messages_unacknowledged),
      Consumers: count(queue.consumers),
      Published: rate(queue, "publish"),
      Delivered: rate(queue, "deliver_get"),
    }),
    tabs({
      Overview: () => overview(queue),
      Messages: () => html`<${Browser} queue=${queue} />`,
      Bindings: () => bindingsTo("queue", queue),
      Consumers: () => consumerList(queue.consumer_details, vhost),
    }),
  ];
  return html`
    <${Page} title=${name} context=${crumbs("Queues", vhost)} actions=${loading.data && actions(loading.data)}>
      ${loaded(loading, show)}
    <//>`;
}

/** @param {Queue} queue */
function overview(queue) {
  return html`
    <div class="columns">${rateChart(queue, MESSAGE_RATES, SHORT)}${depthChart(queue, SHORT)}</div>
    <${Card} title="Details" actions=${inspectLinks("queue", queue)}>
      ${facts({
        Type: [queue.type, " ", queueFeatures(queue)],
        Node: queue.node,
        Arguments: pairs(queue.arguments),
        Policy: policyLink(queue.vhost, queue.policy),
        "Operator policy": policyLink(queue.vhost, queue.operator_policy, "operator policies"),
        "From policies": pairs(queue.effective_policy_definition),
        "Ready bodies": bytes(queue.message_bytes_ready),
        Memory: bytes(queue.memory),
        "Waiting for a retry": count(queue.messages_postponed),
        "Dead letters leaving": count(queue.messages_dlx),
      })}
    <//>`;
}

/** @param {Queue} queue */
function actions(queue) {
  const { vhost, name, paused, messages = 0, messages_ready = 0 } = queue;
  const address = addressOf("queue", queue);
  const pauseOrResume = paused ? "Resume" : "Pause";
  const purge = () =>
    confirm(
      "Purge",
      name,
      `It has ${counted(messages_ready, "ready message")}. Purged messages cannot be brought back.`,
      () => send("DELETE", `${address}/contents`),
    );
  const remove = () =>
    confirm("Delete", name, `It goes with its bindings and ${counted(messages, "message")}, for good.`, async () => {
      await send("DELETE", address);
      navigate(withQuery("queues", { vhost }));
    });
  return [
    button("Publish", () => publish({ vhost, name: "" }, name), "primary"),
    button(pauseOrResume, () => attempt(pauseOrResume, () => send(paused ? "DELETE" : "PUT", `${address}/pause`))),
    button("Move", () => move(queue)),
    button("Redrive", () => redrive(queue)),
    button("Purge", purge, "danger"),
    button("Delete", remove, "danger"),
  ];
}
