import { inVhost, path } from "../core/address.js";
import { send } from "../core/api.js";
import { html } from "../core/preact.js";
import { confirm, openForm } from "../ui/dialog.js";
import { code, userLink, vhostLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Page } from "../ui/page.js";
import { VhostPicker } from "../ui/vhost-picker.js";

/**
 * @typedef {{vhost?: string, user?: string}} Scope
 * @typedef {{route: string, title: string, verb: string, about: string, rights: ("configure" | "write" | "read")[]}} Sort
 */

/** @type {Sort} */
const PLAIN = {
  route: "permissions",
  title: "Permissions",
  verb: "Grant",
  about: "Each is a regular expression for the names of queues and exchanges. An empty one allows nothing.",
  rights: ["configure", "write", "read"],
};

/** @type {Sort} */
const TOPIC = {
  route: "topic-permissions",
  title: "Topic permissions",
  verb: "Restrict",
  about: "Each is a regular expression for the routing keys that the user may publish and bind with.",
  rights: ["write", "read"],
};

/** @param {string} word */
const capitalized = (word) => word[0].toUpperCase() + word.slice(1);

/** @param {import("../core/route.js").Route} route */
export function PermissionsPage({ query: { vhost } }) {
  return html`<${Page} title="Permissions" actions=${html`<${VhostPicker} />`}>${permissionLists({ vhost })}<//>`;
}

/** @param {Scope} scope */
export const permissionLists = (scope) => [permissionList(PLAIN, scope), permissionList(TOPIC, scope)];

/**
 * @param {Sort} sort
 * @param {Scope} scope
 */
function permissionList(sort, scope) {
  /** @type {import("../ui/table.js").Column<Permission>[]} */
  const columns = [];
  if (!scope.user) columns.push({ label: "User", sort: "user", kind: "name", cell: (row) => userLink(row.user) });
  if (!scope.vhost) columns.push({ label: "Vhost", sort: "vhost", kind: "name", cell: (row) => vhostLink(row.vhost) });
  if (sort === TOPIC) columns.push({ label: "Exchange", sort: "exchange", kind: "name", cell: (row) => row.exchange });
  for (const right of sort.rights)
    columns.push({ label: capitalized(right), kind: "name", cell: (row) => code(row[right]) });
  columns.push({
    label: "",
    cell: (row) => [button("Edit", () => edit(sort, row)), button("Delete", () => remove(sort, row), "danger")],
  });

  const owner = (scope.user && path`users/${scope.user}/`) || (scope.vhost && path`vhosts/${scope.vhost}/`) || "";
  return list({
    title: sort.title,
    noun: sort.title.toLowerCase(),
    source: owner + sort.route,
    columns,
    searchIn: ["user", "vhost"],
    actions: button(`${sort.verb}…`, () => edit(sort, scope)),
  });
}

/**
 * @param {Sort} sort
 * @param {Partial<Permission>} given
 */
function edit(sort, given) {
  openForm({
    title: [sort.title, given.user && `of ${given.user}`, given.vhost && `in ${given.vhost}`].filter(Boolean).join(" "),
    text: sort.about,
    verb: "Save",
    values: { ...Object.fromEntries(sort.rights.map((right) => [right, ".*"])), ...given },
    fields: [
      { name: "user", label: "User", required: true, suggest: () => "users", when: () => !given.user },
      { name: "vhost", label: "Vhost", type: "vhost", when: () => !given.vhost },
      {
        name: "exchange",
        label: "Exchange",
        required: true,
        suggest: ({ vhost }) => inVhost("exchanges", vhost),
        when: () => sort === TOPIC && !given.exchange,
      },
      ...sort.rights.map((right) => ({ name: right, label: capitalized(right) })),
    ],
    submit: ({ vhost, user, ...rights }) => send("PUT", path`${sort.route}/${vhost}/${user}`, rights),
  });
}

/**
 * @param {Sort} sort
 * @param {Permission} permission
 */
function remove(sort, { vhost, user, exchange = "" }) {
  const [address, consequence] =
    sort === TOPIC
      ? [
          path`topic-permissions/${vhost}/${user}/${exchange}`,
          `The user may then use any routing key with ${exchange}.`,
        ]
      : [path`permissions/${vhost}/${user}`, "The user's connections to the vhost are closed."];
  confirm("Delete", `the ${sort.title.toLowerCase()} of ${user} in ${vhost}`, consequence, () =>
    send("DELETE", address),
  );
}
