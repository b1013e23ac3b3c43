import { withQuery } from "../core/address.js";
import { ONCE, useApi } from "../core/load.js";
import { html, useId, useLayoutEffect } from "../core/preact.js";
import { TableEditor } from "./table-editor.js";
import { useVhosts } from "./vhost-picker.js";

const MAX_SUGGESTIONS = 20;

/**
 * @typedef {Record<string, any>} Values by the names of their fields
 *
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {"password" | "number" | "checkbox" | "textarea" | "file" | "vhost" | "table"} [type] if not a line of text
 * @property {string[]} [options] makes it a choice
 * @property {string} [hint]
 * @property {boolean} [required]
 * @property {boolean} [half] lets it share a line
 * @property {string} [autocomplete]
 * @property {string} [placeholder]
 * @property {(values: Values) => boolean} [when] whether it applies
 * @property {(values: Values) => string} [suggest] the list of the API whose names it offers
 * @property {(values: Values) => import("./table-editor.js").Key[]} [keys] those that a table offers
 *
 * @typedef {{field: Field, values: Values, onChange: (value: unknown) => void}} ControlProps
 */

/**
 * One field of a form, with its label and hint.
 * @param {ControlProps} props
 */
export function Control({ field, values, onChange }) {
  const id = useId();
  if (field.type === "table") {
    return html`<${TableEditor} label=${field.label} keys=${field.keys?.(values) ?? []} rows=${values[field.name]} onChange=${onChange} />`;
  }
  const attributes = {
    id,
    required: field.required,
    placeholder: field.placeholder,
    "aria-describedby": field.hint && `${id}-hint`,
  };
  return html`
    <div class="field ${field.type === "checkbox" ? "check" : ""} ${field.half ? "half" : ""}">
      <label for=${id}>${field.label}</label>
      ${input({ field, values, onChange }, attributes)}
      ${field.hint && html`<small id="${id}-hint">${field.hint}</small>`}
    </div>`;
}

/**
 * @param {ControlProps} props
 * @param {object} attributes
 */
function input({ field, values, onChange }, attributes) {
  const value = values[field.name];
  /** @param {(element: HTMLInputElement) => unknown} read */
  const reading = (read) => ({
    ...attributes,
    onInput: (/** @type {Edit} */ event) => onChange(read(event.currentTarget)),
  });
  const common = { ...reading((element) => element.value), value };
  if (field.options) return select(field.options, common);
  if (field.suggest) return html`<${NameInput} ...${common} source=${field.suggest(values)} />`;
  switch (field.type) {
    case "vhost":
      return html`<${VhostSelect} ...${common} onDefault=${onChange} />`;
    case "checkbox":
      return html`<input type="checkbox" checked=${value} ...${reading((element) => element.checked)} />`;
    case "file":
      return html`<input type="file" ...${reading((element) => element.files?.[0])} />`;
    case "textarea":
      return html`<textarea rows="6" spellcheck=${false} ...${common} />`;
    default:
      return html`<input type=${field.type ?? "text"} autocomplete=${field.autocomplete ?? "off"} autocapitalize="off" spellcheck=${false} ...${common} />`;
  }
}

/**
 * @param {string[]} options
 * @param {object} attributes
 */
function select(options, attributes) {
  return html`<select ...${attributes}>${options.map((option) => html`<option value=${option}>${option}</option>`)}</select>`;
}

/** @param {{value: string, onDefault: (name: string) => void}} props */
function VhostSelect({ onDefault, ...attributes }) {
  const names = (useVhosts().data ?? []).map(({ name }) => name);
  // A deferred effect could overwrite a choice that was made meanwhile.
  useLayoutEffect(() => {
    if (!attributes.value && names.length > 0) onDefault(names[0]);
  }, [names.length]);
  return select(names, { ...attributes, required: true });
}

/**
 * Offers the names that contain what has been typed, however many there are in all.
 * @param {{source: string, value: string}} props
 */
function NameInput({ source, ...attributes }) {
  const id = useId();
  const address = withQuery(source, { name: attributes.value, page: 1, page_size: MAX_SUGGESTIONS, columns: "name" });
  /** @type {import("../core/load.js").Loading<Page<Named>>} */
  const { data } = useApi(address, ONCE);
  return html`
    <input type="text" list=${id} autocomplete="off" autocapitalize="off" spellcheck=${false} ...${attributes} />
    <datalist id=${id}>${data?.items.map(({ name }) => html`<option value=${name} />`)}</datalist>`;
}
