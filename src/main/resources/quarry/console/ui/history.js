// Charts of an object's past.

import { withQuery } from "../core/address.js";
import { get } from "../core/api.js";
import { count, perSecond } from "../core/format.js";
import { useApi, useLoad } from "../core/load.js";
import { html, useRef } from "../core/preact.js";
import { route, setQuery } from "../core/route.js";
import { Chart } from "./chart.js";

const MAX_READINGS = 100;

/** @typedef {Record<string, {age: number, step: number}>} Spans in seconds, by label */

/** @type {Spans} What the broker keeps of itself and of a vhost. */
export const LONG = { "1 min": { age: 60, step: 5 }, "10 min": { age: 600, step: 10 }, "1 h": { age: 3600, step: 60 } };

/** @type {Spans} What it keeps of a queue or an exchange. */
export const SHORT = { "1 min": { age: 60, step: 5 }, "10 min": { age: 600, step: 60 } };

export const MESSAGE_RATES = {
  Published: "publish",
  Delivered: "deliver_get",
  Acknowledged: "ack",
  Redelivered: "redeliver",
};

/** @param {Spans} spans */
const chosen = (spans) => Object.keys(spans).find((label) => label === route.value.query.span) ?? "1 min";

/**
 * Loads an object with the samples of the span that the address names.
 * @param {string} address
 * @param {Spans} spans
 */
export function useSampled(address, spans) {
  const { age, step } = spans[chosen(spans)];
  return useApi(withQuery(address, { lengths_age: age, lengths_incr: step, msg_rates_age: age, msg_rates_incr: step }));
}

/**
 * Loads an object of which the broker keeps no past, with the growth of some counters since the page was opened.
 * @param {string} address
 * @param {Record<string, string>} names of the counters, by label
 * @param {string} [part] the field that has them, if not the object itself
 */
export function useWatched(address, names, part) {
  const readings = useRef(/** @type {{millis: number, totals: Record<string, number | undefined>}[]} */ ([]));
  const loading = useLoad(address, async (signal) => {
    const object = await get(address, signal);
    const reading = { millis: Date.now(), totals: (part ? object[part] : object) ?? {} };
    readings.current = [...readings.current, reading].slice(-MAX_READINGS);
    return object;
  });
  const lines = Object.entries(names).map(([label, name]) => [
    label,
    readings.current.map(({ totals }) => totals[name] ?? 0),
  ]);
  return {
    ...loading,
    rates: growth({ times: readings.current.map(({ millis }) => millis), values: Object.fromEntries(lines) }),
  };
}

/**
 * @param {Figures | undefined} figures
 * @param {Record<string, string>} names of the figures, by label
 * @param {Spans} spans
 * @returns {import("./chart.js").Lines}
 */
function samples(figures, names, spans) {
  /** @param {string} name */
  const of = (name) => figures?.[`${name}_details`]?.samples?.toReversed();
  // The API has no figures for what has seen no message yet.
  const { age, step } = spans[chosen(spans)];
  const zeros = Array.from({ length: age / step + 1 }, (_, index) => ({
    timestamp: Date.now() + (index * step - age) * 1000,
    sample: 0,
  }));
  const lines = Object.entries(names).map(([label, name]) => [label, (of(name) ?? zeros).map(({ sample }) => sample)]);
  const times = (of(Object.values(names)[0]) ?? zeros).map(({ timestamp }) => timestamp);
  return { times, values: Object.fromEntries(lines) };
}

/**
 * Turns totals into their growth a second.
 * @param {import("./chart.js").Lines} lines
 * @returns {import("./chart.js").Lines}
 */
function growth({ times, values }) {
  /** @param {number[]} totals */
  const rates = (totals) =>
    totals
      .slice(1)
      .map((total, index) => (Math.max(0, total - totals[index]) * 1000) / (times[index + 1] - times[index]));
  const lines = Object.entries(values).map(([label, totals]) => [label, rates(totals)]);
  return { times: times.slice(1), values: Object.fromEntries(lines) };
}

/**
 * @param {Lengths} lengths
 * @param {Spans} spans
 */
export function depthChart(lengths, spans) {
  const lines = samples(lengths, { Ready: "messages_ready", Unacknowledged: "messages_unacknowledged" }, spans);
  return html`<${Chart} title="Queued messages" lines=${lines} format=${count} />`;
}

/**
 * @param {Traffic} object
 * @param {Record<string, string>} names of the counters, by label
 * @param {Spans} spans
 */
export function rateChart(object, names, spans) {
  const rates = growth(samples(object.message_stats, names, spans));
  const picker = Object.keys(spans).map(
    (span) => html`<button aria-pressed=${span === chosen(spans)} onClick=${() => setQuery({ span })}>${span}</button>`,
  );
  return html`<${Chart} title="Message rates" lines=${rates} format=${perSecond}
    actions=${html`<div class="switch" role="group" aria-label="Time span">${picker}</div>`} />`;
}
