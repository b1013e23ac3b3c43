import { inVhost, withQuery } from "../core/address.js";
import { html } from "../core/preact.js";
import { badge, link, objectLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { Page } from "../ui/page.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";

/** @type {import("../ui/table.js").Column<Finding>} */
export const SEVERITY_COLUMN = {
  label: "Severity",
  sort: "severity",
  cell: ({ severity }) => badge(severity, severity === "error" ? "bad" : "warn"),
};

/** @param {Finding} finding */
function subject({ object_type, vhost, name }) {
  return object_type === "consumer"
    ? link(withQuery("consumers", { vhost, search: name }), name)
    : objectLink(object_type, vhost, name);
}

/** @param {Finding} finding */
export const findingText = (finding) => html`${subject(finding)}: ${finding.problem}`;

/** @param {import("../core/route.js").Route} route */
export function DoctorPage({ query: { vhost } }) {
  /** @type {import("../ui/table.js").Column<Finding>[]} */
  const columns = [
    SEVERITY_COLUMN,
    {
      label: "Problem",
      sort: "name",
      kind: "prose",
      cell: (found) => html`${findingText(found)}<small>${found.advice}</small>`,
    },
    ...vhostColumn(vhost),
  ];
  return html`
    <${Page} title="Doctor" context="What drops or strands messages" actions=${html`<${VhostPicker} />`}>
      ${list({ noun: "findings", source: inVhost("doctor", vhost), columns, searchIn: ["name", "problem"] })}
    <//>`;
}
