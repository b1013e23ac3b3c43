import { count, rate } from "../core/format.js";
import { html } from "../core/preact.js";

/**
 * @template T
 * @typedef {object} Column
 * @property {string} label empty for a column of buttons
 * @property {(row: T) => View} cell
 * @property {string} [sort] the field that orders the rows by this column
 * @property {"number" | "name" | "prose"} [kind] numbers align right, and only names and prose wrap
 */

/** @typedef {{field?: string, isReversed: boolean, choose: (field: string, isReversed: boolean) => void}} Order */

/**
 * @template T
 * @param {Column<T>[]} columns
 * @param {T[]} rows
 * @param {Order} [order]
 */
export function table(columns, rows, order) {
  /** @param {T} row */
  const cells = (row) =>
    columns.map(({ label, kind, cell }) => html`<td class=${label ? kind : "buttons"}><div>${cell(row)}</div></td>`);
  return html`
    <div class="scroll" tabindex="0">
      <table>
        <thead><tr>${columns.map((column) => heading(column, order))}</tr></thead>
        <tbody>${rows.map((row) => html`<tr>${cells(row)}</tr>`)}</tbody>
      </table>
    </div>`;
}

/**
 * @template T
 * @param {Column<T>} column
 * @param {Order} [order]
 */
function heading({ label, sort, kind }, order) {
  if (!label) return html`<th><span class="unseen">Actions</span></th>`;
  if (!sort || !order) return html`<th class=${kind}>${label}</th>`;
  const isChosen = order.field === sort;
  const direction = order.isReversed ? "descending" : "ascending";
  // Whoever sorts by a number is looking for the largest.
  const choose = () => order.choose(sort, isChosen ? !order.isReversed : kind === "number");
  return html`<th class=${kind} aria-sort=${isChosen ? direction : undefined}><button onClick=${choose}>${label}</button></th>`;
}

/**
 * @template {string} Field
 * @param {string} label
 * @param {Field} field
 * @returns {Column<{ [name in Field]?: number }>}
 */
export function countColumn(label, field) {
  return { label, sort: field, kind: "number", cell: (row) => count(row[field]) };
}

/**
 * @param {string} label
 * @param {string} figure of `message_stats`
 * @returns {Column<Traffic>}
 */
export function rateColumn(label, figure) {
  return { label, sort: `message_stats.${figure}_details.rate`, kind: "number", cell: (row) => rate(row, figure) };
}
