// The small things that tables and detail pages show: links, badges and tables of arguments.

import { addressOf, exchangeName, path, withQuery } from "../core/address.js";
import { count, text } from "../core/format.js";
import { html } from "../core/preact.js";
import { may } from "../core/session.js";

/**
 * @param {string} address
 * @param {View} label
 */
export const link = (address, label) => html`<a href="#/${address}">${label}</a>`;

/**
 * @param {Kind} kind
 * @param {string} vhost
 * @param {string} name
 */
export const objectLink = (kind, vhost, name) => link(addressOf(kind, { vhost, name }), exchangeName(name));

/** @param {string} name */
export const vhostLink = (name) => (may("administrator") ? link(path`vhosts/${name}`, name) : name);

/** @param {string} name */
export const userLink = (name) => (may("administrator") ? link(path`users/${name}`, name) : name);

/**
 * @param {string} vhost
 * @param {string | undefined} name
 */
export const policyLink = (vhost, name, tab = "") =>
  name && link(withQuery("policies", { vhost, search: name, tab }), name);

/**
 * @param {string} label
 * @param {Tone} [tone]
 */
export const badge = (label, tone) => html`<span class="badge ${tone ?? ""}">${label}</span>`;

/** @param {string} state */
export function stateBadge(state) {
  if (["running", "up", "single_active", "ready"].includes(state)) return badge(state.replace("_", " "), "good");
  return badge(state, ["down", "blocked", "error"].includes(state) ? "bad" : "warn");
}

/**
 * A badge for each that holds.
 * @param {Record<string, unknown>} conditions by label
 */
export const flags = (conditions) => Object.keys(conditions).map((label) => Boolean(conditions[label]) && badge(label));

/** @param {string[]} tags */
export const tagBadges = (tags) => tags.map((tag) => badge(tag));

/** @param {string | undefined} value */
export const code = (value) => (value ? html`<code>${value}</code>` : html`<span class="muted">(empty)</span>`);

/**
 * Arguments or headers, or nothing if there are none.
 * @param {Table} table
 */
export function pairs(table) {
  const items = Object.entries(table).map(([key, value]) => html`<li><span>${key}:</span> ${text(value)}</li>`);
  return items.length > 0 && html`<ul class="pairs">${items}</ul>`;
}

/**
 * Some queues by name, and how many more there are.
 * @param {string} vhost
 * @param {string[]} names
 * @param {number} total
 */
export function queueLinks(vhost, names, total) {
  if (names.length === 0) return "a delay or a direct reply";
  const links = names.map((name, index) => [index > 0 && ", ", objectLink("queue", vhost, name)]);
  return [links, total > names.length && ` and ${count(total - names.length)} more`];
}

/**
 * The way back to a detail page's list.
 * @param {string} section its label
 * @param {string} [vhost]
 */
export function crumbs(section, vhost) {
  const id = section.toLowerCase();
  return [link(id, section), vhost && [" › ", link(withQuery(id, { vhost }), vhost)]];
}

/**
 * @param {Kind} kind
 * @param {InVhost} object
 */
export function inspectLinks(kind, { vhost, name }) {
  const query = { vhost, [kind]: exchangeName(name) };
  return [link(withQuery("topology", query), "Topology"), link(withQuery("trace", query), "Trace")];
}
