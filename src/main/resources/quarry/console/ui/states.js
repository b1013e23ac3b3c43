import { Refusal, reachable } from "../core/api.js";
import { html } from "../core/preact.js";

/** @param {{children: View}} props */
export const Empty = ({ children }) => html`<p class="empty">${children}</p>`;

/** @param {{error: Error}} props */
export const Problem = ({ error }) => html`<p class="notice bad" role="alert">${error.message}</p>`;

/**
 * Shows what has loaded, or why it has not. Through an outage, the last data stays.
 * @template T
 * @param {import("../core/load.js").Loading<T>} loading
 * @param {(data: T) => View} show
 * @returns {View}
 */
export function loaded({ data, error }, show) {
  if (error instanceof Refusal && error.status === 404) {
    return html`<${Empty}>This does not exist, or no longer does.<//>`;
  }
  if (error && (data === undefined || (reachable.value && error instanceof Refusal))) {
    return html`<${Problem} error=${error} />`;
  }
  return data === undefined ? html`<p class="empty loading" role="status">Loading…</p>` : show(data);
}
