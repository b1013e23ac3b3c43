import { path } from "../core/address.js";
import { get, refuseIfTaken, send } from "../core/api.js";
import { useApi } from "../core/load.js";
import { html } from "../core/preact.js";
import { navigate } from "../core/route.js";
import { Limits } from "../forms/limits.js";
import { confirm, openForm } from "../ui/dialog.js";
import { crumbs, tagBadges, userLink } from "../ui/labels.js";
import { list } from "../ui/list.js";
import { button, Card, facts, Page } from "../ui/page.js";
import { loaded } from "../ui/states.js";
import { permissionLists } from "./permissions.js";

const TAGS = {
  management: "management: the console, within the user's vhosts",
  policymaker: "policymaker: that, and policies",
  monitoring: "monitoring: that, and all connections and nodes",
  administrator: "administrator: everything",
};

/** @param {User} user */
const passwordState = (user) => (user.password_hash ? "set" : "none");

export function UsersPage() {
  /** @type {import("../ui/table.js").Column<User>[]} */
  const columns = [
    { label: "Name", sort: "name", kind: "name", cell: (user) => userLink(user.name) },
    { label: "Tags", kind: "name", cell: (user) => tagBadges(user.tags) },
    { label: "Password", cell: passwordState },
  ];
  return html`
    <${Page} title="Users" actions=${button("Add user", () => edit(), "primary")}>
      ${list({ noun: "users", source: "users", columns })}
    <//>`;
}

/** @param {import("../core/route.js").Route} route */
export function UserPage({ names: [name] }) {
  const loading = useApi(path`users/${name}`);
  /** @param {User} user */
  const show = (user) => html`
    <div class="columns">
      <${Card} title="Details">
        ${facts({ Tags: user.tags.length > 0 ? tagBadges(user.tags) : "none", Password: passwordState(user) })}
      <//>
      <${Limits} of="user" name=${name} />
    </div>
    ${permissionLists({ user: name })}`;
  const remove = () =>
    confirm("Delete", name, "The user's connections are closed, and the permissions go too.", async () => {
      await send("DELETE", path`users/${name}`);
      navigate("users");
    });
  const actions = loading.data && [button("Edit", () => edit(loading.data)), button("Delete", remove, "danger")];
  return html`<${Page} title=${name} context=${crumbs("Users")} actions=${actions}>${loaded(loading, show)}<//>`;
}

/** @param {User} [given] */
function edit(given) {
  const held = given?.tags ?? [];
  const hint = given
    ? "Empty to keep it. A new one ends the user's sessions."
    : "Empty for a user who logs in by certificate.";
  /** @type {import("../ui/field.js").Field[]} */
  const tagFields = Object.entries(TAGS).map(([name, label]) => ({ name, label, type: "checkbox" }));
  openForm({
    title: given ? `Edit ${given.name}` : "Add user",
    verb: given ? "Save" : "Add",
    values: {
      name: given?.name,
      others: held.filter((tag) => !Object.hasOwn(TAGS, tag)).join(", "),
      ...Object.fromEntries(Object.keys(TAGS).map((tag) => [tag, held.includes(tag)])),
    },
    fields: [
      { name: "name", label: "Name", required: true, when: () => !given },
      { name: "password", label: "Password", type: "password", autocomplete: "new-password", hint },
      { name: "again", label: "Password again", type: "password", autocomplete: "new-password" },
      ...tagFields,
      { name: "others", label: "Other tags", hint: "Such as impersonator, with commas between them." },
    ],
    async submit({ name, password, again, others, ...ticked }) {
      if (password !== again) throw new Error("The two passwords differ.");
      if (!given) await refuseIfTaken("users", name);
      const tags = [...Object.keys(TAGS).filter((tag) => ticked[tag]), others].filter(Boolean).join();
      // The password may have changed since the page was loaded.
      const current = given && !password ? await get(path`users/${name}`) : undefined;
      const kept = { password_hash: current?.password_hash ?? "", hashing_algorithm: current?.hashing_algorithm };
      await send("PUT", path`users/${name}`, { tags, ...(password ? { password } : kept) });
      if (!given) navigate(path`users/${name}`);
    },
  });
}
