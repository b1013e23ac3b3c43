import { withQuery } from "../core/address.js";
import { html, useEffect } from "../core/preact.js";
import { route } from "../core/route.js";

/** @param {{title: string, context?: View, actions?: View, children: View}} props */
export function Page({ title, context, actions, children }) {
  useEffect(() => {
    document.title = `${title} · Quarry`;
  }, [title]);
  return html`
    <div class="heading">
      <div>${context && html`<p>${context}</p>`}<h1>${title}</h1></div>
      <div class="actions">${actions}</div>
    </div>
    ${children}`;
}

/** @param {{title?: string, actions?: View, children: View}} props */
export function Card({ title, actions, children }) {
  return html`
    <section class="card" aria-label=${title}>
      ${title && html`<div class="bar"><h2>${title}</h2><div class="actions">${actions}</div></div>`}
      ${children}
    </section>`;
}

/**
 * Shows the tab that the address names, or the first.
 * @param {Record<string, () => View>} views by label
 */
export function tabs(views) {
  const { address, query } = route.value;
  const labels = Object.keys(views);
  const current = labels.find((label) => label.toLowerCase() === query.tab) ?? labels[0];
  const links = labels.map(
    (label) => html`
      <a href="#/${withQuery(address, { tab: label.toLowerCase(), vhost: query.vhost })}"
        aria-current=${label === current ? "true" : undefined}>${label}</a>`,
  );
  return html`<nav class="tabs" aria-label="Tabs">${links}</nav><div class="stack" key=${current}>${views[current]()}</div>`;
}

/**
 * A row of large figures.
 * @param {Record<string, View>} values by label
 */
export const figures = (values) => html`<dl class="figures">${terms(values)}</dl>`;

/**
 * Labelled values, without those that are missing.
 * @param {Record<string, View>} values by label
 */
export const facts = (values) => html`<dl class="facts">${terms(values)}</dl>`;

/** @param {Record<string, View>} values */
function terms(values) {
  return Object.entries(values)
    .filter(([, value]) => value !== undefined && value !== null && value !== false)
    .map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`);
}

/**
 * @param {string} label
 * @param {() => unknown} onClick
 * @param {"primary" | "danger"} [tone]
 */
export const button = (label, onClick, tone) =>
  html`<button type="button" class=${tone} onClick=${onClick}>${label}</button>`;
