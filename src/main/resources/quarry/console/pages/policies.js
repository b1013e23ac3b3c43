import { inVhost, path } from "../core/address.js";
import { refuseIfTaken, send } from "../core/api.js";
import { html } from "../core/preact.js";
import { may } from "../core/session.js";
import { policyKeys } from "../forms/keys.js";
import { confirm, openForm } from "../ui/dialog.js";
import { code, pairs } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Page, tabs } from "../ui/page.js";
import { VhostPicker, vhostColumn } from "../ui/vhost-picker.js";

const QUEUE_TARGETS = ["queues", "classic_queues", "quorum_queues"];

/** @typedef {{route: string, noun: string, needs: "policymaker" | "administrator", targets: string[]}} Sort */

/** @type {Sort} */
const USER = {
  route: "policies",
  noun: "policy",
  needs: "policymaker",
  targets: [...QUEUE_TARGETS, "exchanges", "all"],
};

/** @type {Sort} */
const OPERATOR = {
  route: "operator-policies",
  noun: "operator policy",
  needs: "administrator",
  targets: QUEUE_TARGETS,
};

/** @param {import("../core/route.js").Route} route */
export function PoliciesPage({ query: { vhost } }) {
  return html`
    <${Page} title="Policies" actions=${html`<${VhostPicker} />`}>
      ${tabs({ Policies: () => policyList(USER, vhost), "Operator policies": () => policyList(OPERATOR, vhost) })}
    <//>`;
}

/**
 * @param {Sort} sort
 * @param {string | undefined} vhost
 */
function policyList(sort, vhost) {
  /** @param {Policy} policy */
  const remove = (policy) =>
    confirm("Delete", policy.name, "What it matches loses its settings at once.", () =>
      send("DELETE", path`${sort.route}/${policy.vhost}/${policy.name}`),
    );
  /** @param {Policy} policy */
  const controls = (policy) => [
    button("Edit", () => edit(sort, policy)),
    button("Delete", () => remove(policy), "danger"),
  ];
  /** @type {import("../ui/table.js").Column<Policy>[]} */
  const columns = [
    { label: "Name", sort: "name", kind: "name", cell: (policy) => policy.name },
    ...vhostColumn(vhost),
    { label: "Pattern", kind: "name", cell: (policy) => code(policy.pattern) },
    { label: "Applies to", sort: "apply-to", cell: (policy) => policy["apply-to"] },
    { label: "Priority", sort: "priority", kind: "number", cell: (policy) => policy.priority },
    { label: "Definition", kind: "prose", cell: (policy) => pairs(policy.definition) },
    { label: "", cell: (policy) => may(sort.needs) && controls(policy) },
  ];
  const actions = may(sort.needs) && button(`Add ${sort.noun}`, () => edit(sort, { vhost }), "primary");
  return list({
    noun: "policies",
    source: inVhost(sort.route, vhost),
    columns,
    actions,
    searchIn: ["name", "pattern"],
  });
}

/**
 * @param {Sort} sort
 * @param {Partial<Policy>} given without a name for a new one
 */
function edit({ route, noun, targets }, given) {
  const isNew = () => given.name === undefined;
  const choices = [...new Set([...targets, given["apply-to"] ?? targets[0]])];
  openForm({
    title: isNew() ? `Add ${noun}` : `Edit ${given.name}`,
    verb: "Save",
    values: { priority: 0, ...given },
    fields: [
      { name: "name", label: "Name", required: true, half: true, when: isNew },
      { name: "vhost", label: "Vhost", type: "vhost", half: true, when: isNew },
      { name: "pattern", label: "Pattern", required: true, hint: "A regular expression for names, such as ^orders\\." },
      { name: "apply-to", label: "Applies to", options: choices, half: true },
      { name: "priority", label: "Priority", type: "number", required: true, half: true },
      { name: "definition", label: "Definition", type: "table", keys: (values) => policyKeys(values["apply-to"]) },
    ],
    async submit({ vhost, name, priority, ...policy }) {
      if (isNew()) await refuseIfTaken(path`${route}/${vhost}`, name);
      await send("PUT", path`${route}/${vhost}/${name}`, { ...policy, priority: Number(priority) });
    },
  });
}
