import { html, useEffect, useMemo, useState } from "../core/preact.js";
import { Control } from "./field.js";
import { Problem } from "./states.js";
import { toRows, toTable } from "./table-editor.js";

/**
 * @typedef {import("./field.js").Field} Field
 * @typedef {import("./field.js").Values} Values
 *
 * @typedef {object} Progress
 * @property {(view: View) => void} report shows how the work is going, or how it went
 * @property {AbortSignal} signal says that the form is gone
 *
 * @typedef {object} FormOptions
 * @property {string} verb the label of its button
 * @property {(values: Values, progress: Progress) => Promise<unknown>} submit
 * @property {Field[]} [fields]
 * @property {Values} [values] to start with
 * @property {boolean} [destroys]
 */

/**
 * Fields and a button. A refusal shows above the button, and leaves the fields as they were.
 * @param {FormOptions & {children?: View}} props the children are more buttons
 */
export function Form({ verb, submit, fields = [], values: given = {}, destroys, children }) {
  const [values, setValues] = useState(() =>
    Object.fromEntries(fields.map((field) => [field.name, initial(field, given)])),
  );
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState(/** @type {Error | undefined} */ (undefined));
  const [report, setReport] = useState(/** @type {View} */ (undefined));
  const lifetime = useMemo(() => new AbortController(), []);
  useEffect(() => () => lifetime.abort(), []);
  const shown = fields.filter(({ when }) => when?.(values) ?? true);

  /** @param {Event} event */
  async function onSubmit(event) {
    event.preventDefault();
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    setReport(undefined);
    try {
      const entered = shown.map(({ name, type }) => [name, type === "table" ? toTable(values[name]) : values[name]]);
      await submit({ ...given, ...Object.fromEntries(entered) }, { report: setReport, signal: lifetime.signal });
    } catch (failure) {
      setError(/** @type {Error} */ (failure));
    }
    setBusy(false);
  }

  const controls = shown.map(
    (field) => html`<${Control} key=${field.name} field=${field} values=${{ ...given, ...values }}
      onChange=${(/** @type {unknown} */ value) => setValues((last) => ({ ...last, [field.name]: value }))} />`,
  );
  return html`
    <form onSubmit=${onSubmit}>
      ${controls}
      ${report && html`<div class="report" role="status">${report}</div>`}
      ${error && html`<${Problem} error=${error} />`}
      <div class="actions">
        ${children}
        <button class=${destroys ? "primary danger" : "primary"} aria-disabled=${isBusy}>${verb}</button>
      </div>
    </form>`;
}

/**
 * @param {Field} field
 * @param {Values} given
 */
function initial({ name, type, options }, given) {
  if (type === "table") return toRows(given[name] ?? {});
  return given[name] ?? options?.[0] ?? (type === "checkbox" ? false : "");
}
