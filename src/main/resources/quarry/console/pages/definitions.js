import { inVhost, withQuery } from "../core/address.js";
import { Refusal, request } from "../core/api.js";
import { count, counted } from "../core/format.js";
import { html, useState } from "../core/preact.js";
import { attempt } from "../ui/dialog.js";
import { Form } from "../ui/form.js";
import { badge } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, Page } from "../ui/page.js";
import { VhostPicker } from "../ui/vhost-picker.js";

/** @typedef {import("../ui/form.js").FormOptions} FormOptions */

/** @param {import("../core/route.js").Route} route */
export function DefinitionsPage({ query: { vhost } }) {
  const address = inVhost("definitions", vhost);
  const [preview, setPreview] = useState(/** @type {Preview | undefined} */ (undefined));
  const scope = vhost ? `the vhost ${vhost}` : "the whole broker";
  return html`
    <${Page} title="Definitions" context="Everything but the messages" actions=${html`<${VhostPicker} />`}>
      <div class="columns">
        <${Card} title="Import">
          <p class="lead">Into ${scope}. An import adds and updates, all or nothing, and never deletes.</p>
          <div onInput=${() => setPreview(undefined)}><${Form} ...${previewForm(address, setPreview)} /></div>
        <//>
        <${Card} title="Export">
          <p class="lead">Of ${scope}.${!vhost && " It holds the users' password hashes."}</p>
          <${Form} ...${exportForm(address)} />
        <//>
      </div>
      ${preview?.address === address && html`<${Changes} key=${preview} preview=${preview} />`}
    <//>`;
}

/** @typedef {{address: string, report: Partial<ImportReport>, apply?: () => Promise<unknown>}} Preview */

/**
 * @param {string} address
 * @param {(preview: Preview | undefined) => void} setPreview
 * @returns {FormOptions}
 */
function previewForm(address, setPreview) {
  return {
    verb: "Preview",
    fields: [
      { name: "file", label: "File", type: "file", required: true, hint: "JSON or YAML, from Quarry or RabbitMQ." },
      { name: "skip_unsupported", label: "Leave out what Quarry does not run, such as shovels", type: "checkbox" },
    ],
    async submit({ file, skip_unsupported }) {
      setPreview(undefined);
      // A copy, so that what is imported is what was previewed.
      const body = new FormData();
      body.append("file", new Blob([await file.arrayBuffer()]), file.name);
      /** @param {boolean} dry_run */
      const post = (dry_run) => request(withQuery(address, { dry_run, skip_unsupported }), { method: "POST", body });
      try {
        setPreview({ address, report: await (await post(true)).json(), apply: () => post(false) });
      } catch (failure) {
        if (failure instanceof Refusal) setPreview({ address, report: failure.answer });
        throw failure;
      }
    },
  };
}

/** @typedef {ImportEntry & {outcome: string, tone?: Tone}} Row */

/** @type {import("../ui/table.js").Column<Row>[]} */
const COLUMNS = [
  { label: "Outcome", sort: "outcome", cell: ({ outcome, tone }) => badge(outcome, tone) },
  { label: "Section", sort: "section", cell: (entry) => entry.section },
  { label: "Vhost", sort: "vhost", kind: "name", cell: (entry) => entry.vhost },
  { label: "Name", sort: "name", kind: "name", cell: (entry) => entry.name },
  { label: "Reason", kind: "prose", cell: ({ line, reason }) => [line && `Line ${line}: `, reason] },
];

/** @param {{preview: Preview}} props */
function Changes({ preview: { report, apply } }) {
  const [isDone, setDone] = useState(false);
  const { errors = [], unsupported = [], ignored = [], changes = [], unchanged } = report;
  if (isDone) return html`<p class="notice good" role="status">Imported ${counted(changes.length, "change")}.</p>`;
  /** @type {(entries: ImportEntry[], outcome: string, tone?: Tone) => Row[]} */
  const as = (entries, outcome, tone) => entries.map((entry) => ({ ...entry, outcome: entry.action ?? outcome, tone }));
  const source = [
    ...as(errors, "error", "bad"),
    ...as(unsupported, "unsupported", "warn"),
    ...as(changes, "change", "good"),
    ...as(ignored, "ignored"),
  ];
  const actions = apply && [
    html`<span class="muted">${count(unchanged)} unchanged</span>`,
    changes.length > 0 &&
      button(
        `Import ${counted(changes.length, "change")}`,
        () => attempt("Import", () => apply().then(() => setDone(true))),
        "primary",
      ),
  ];
  return list({
    title: "Preview",
    noun: "changes",
    source,
    columns: COLUMNS,
    searchIn: ["name", "section", "outcome"],
    actions,
  });
}

/**
 * @param {string} address
 * @returns {FormOptions}
 */
function exportForm(address) {
  return {
    verb: "Download",
    fields: [{ name: "format", label: "Format", options: ["json", "yaml"] }],
    async submit({ format }) {
      const response = await request(address, { headers: { Accept: `application/${format}` } });
      const href = URL.createObjectURL(await response.blob());
      Object.assign(document.createElement("a"), { href, download: `definitions.${format}` }).click();
      URL.revokeObjectURL(href);
    },
  };
}
