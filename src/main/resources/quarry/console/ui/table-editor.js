// Edits arguments, headers, properties, limits and policy definitions.

import { text } from "../core/format.js";
import { html, useLayoutEffect, useRef } from "../core/preact.js";

const TYPES = ["text", "number", "boolean", "JSON"];

/**
 * @typedef {object} Key one that the broker knows
 * @property {string} name
 * @property {"text" | "number" | "boolean" | string[]} takes a type, or the choices
 * @property {string} hint
 *
 * @typedef {{name: string, type: string, value: string, isCustom?: boolean}} Row
 */

/**
 * @param {Table} table
 * @returns {Row[]}
 */
export function toRows(table) {
  return Object.entries(table).map(([name, value]) => ({
    name,
    type: TYPES.find((type) => type === typeof value) ?? (typeof value === "string" ? "text" : "JSON"),
    value: text(value),
  }));
}

/**
 * @param {Row[]} rows
 * @returns {Table}
 */
export function toTable(rows) {
  const twice = rows.find((row, index) => rows.findIndex(({ name }) => name === row.name) < index);
  if (twice) throw new Error(`"${twice.name}" is given twice.`);
  return Object.fromEntries(rows.map((row) => [row.name, parsed(row)]));
}

/** @param {Row} row */
function parsed({ name, type, value }) {
  if (type === "text") return value;
  let result;
  try {
    result = type === "number" ? Number(value) : JSON.parse(value);
  } catch {
    throw new Error(`The value of "${name}" is not JSON.`);
  }
  if (Number.isInteger(result) && !Number.isSafeInteger(result)) {
    throw new Error(`The value of "${name}" is too large for a browser to send exactly.`);
  }
  return result;
}

/** @param {Key} key */
function newRow({ name, takes }) {
  if (Array.isArray(takes)) return { name, type: "text", value: takes[0] };
  return { name, type: takes, value: takes === "boolean" ? "true" : "" };
}

/** @param {{label: string, keys: Key[], rows: Row[], onChange: (rows: Row[]) => void}} props */
export function TableEditor({ label, keys, rows, onChange }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const wantsFocus = useRef("");
  useLayoutEffect(() => {
    const target = wantsFocus.current && frame.current?.querySelector(wantsFocus.current);
    if (target instanceof HTMLElement) target.focus();
    wantsFocus.current = "";
  });
  /** @param {Row} row */
  function add(row) {
    wantsFocus.current = "li:last-child :is(input, select)";
    onChange([...rows, row]);
  }
  /** @param {number} index */
  function remove(index) {
    wantsFocus.current = ".actions button";
    onChange(rows.toSpliced(index, 1));
  }

  const unused = keys.filter((key) => !rows.some(({ name }) => name === key.name));
  /** @param {Edit} event */
  function addKnown({ currentTarget }) {
    unused
      .filter(({ name }) => name === currentTarget.value)
      .map(newRow)
      .forEach(add);
    currentTarget.value = "";
  }
  const items = rows.map((row, index) => {
    const key = row.isCustom ? undefined : keys.find(({ name }) => name === row.name);
    return html`
      <li>
        ${rowInputs(row, key, (changes) => onChange(rows.with(index, { ...row, ...changes })))}
        <button type="button" aria-label="Remove ${row.name}" onClick=${() => remove(index)}>×</button>
        ${key && html`<small>${key.hint}</small>`}
      </li>`;
  });
  return html`
    <fieldset ref=${frame}>
      <legend>${label}</legend>
      <ul>${items}</ul>
      <div class="actions">
        ${
          unused.length > 0 &&
          html`<select aria-label="Add to ${label.toLowerCase()}" onChange=${addKnown}>
            <option value="">Add…</option>
            ${unused.map(({ name }) => html`<option value=${name}>${name}</option>`)}
          </select>`
        }
        <button type="button" onClick=${() => add({ name: "", type: "text", value: "", isCustom: true })}>Add your own</button>
      </div>
    </fieldset>`;
}

/**
 * @param {Row} row
 * @param {Key | undefined} key
 * @param {(changes: Partial<Row>) => void} change
 */
function rowInputs(row, key, change) {
  /** @type {(part: "name" | "type" | "value", label: string) => object} */
  const editing = (part, label) => ({
    "aria-label": label,
    value: row[part],
    onInput: (/** @type {Edit} */ event) => change({ [part]: event.currentTarget.value }),
  });
  /** @type {(choices: string[], attributes: object) => View} */
  const choice = (choices, attributes) =>
    html`<select required ...${attributes}>${choices.map((each) => html`<option value=${each}>${each}</option>`)}</select>`;

  const choices = row.type === "boolean" ? ["true", "false"] : key?.takes;
  const ofValue = editing("value", key?.name ?? "Value");
  const value = Array.isArray(choices)
    ? choice(choices, ofValue)
    : html`<input type=${row.type === "number" ? "number" : "text"} step="any" required=${row.type !== "text"} ...${ofValue} />`;
  return key
    ? [html`<code>${key.name}</code>`, value]
    : [
        html`<input type="text" placeholder="Key" required ...${editing("name", "Key")} />`,
        choice(TYPES, editing("type", "Type")),
        value,
      ];
}
