import { withQuery } from "../core/address.js";
import { user } from "../core/api.js";
import { ONCE, useApi } from "../core/load.js";
import { h, html } from "../core/preact.js";
import { navigate, route } from "../core/route.js";
import { Store } from "../core/store.js";
import { Page } from "./page.js";
import { Empty, loaded } from "./states.js";

/** The vhost that was picked last, which the menu's links keep. Empty for all. */
export const chosenVhost = new Store("");

user.subscribe(() => chosenVhost.set(""));

/** @returns {import("../core/load.js").Loading<Named[]>} */
export const useVhosts = () => useApi("vhosts?columns=name", ONCE);

/** @param {{only?: string}} props `only` is the vhost of a page that cannot show all at once. */
export function VhostPicker({ only }) {
  const { address, query } = route.value;
  const current = only ?? query.vhost ?? "";
  const names = new Set([...(useVhosts().data ?? []).map(({ name }) => name), current].filter(Boolean));
  /** @param {Edit} event */
  function pick({ currentTarget: { value } }) {
    chosenVhost.set(value);
    navigate(withQuery(address, { vhost: value, tab: query.tab }));
  }
  return html`
    <select aria-label="Vhost" value=${current} onChange=${pick}>
      ${!only && html`<option value="">All vhosts</option>`}
      ${[...names].map((name) => html`<option value=${name}>${name}</option>`)}
    </select>`;
}

/**
 * A list of one vhost needs no such column.
 * @param {string | undefined} vhost
 * @returns {import("./table.js").Column<{vhost: string}>[]}
 */
export const vhostColumn = (vhost) =>
  vhost ? [] : [{ label: "Vhost", sort: "vhost", kind: "name", cell: (row) => row.vhost }];

/**
 * A page about the vhost in its address, or else the user's first.
 * @param {string} title
 * @param {string} context
 * @param {import("preact").FunctionComponent<{vhost: string, query: import("../core/route.js").Route["query"]}>} content
 * @returns {import("../sections.js").PageComponent}
 */
export function oneVhostPage(title, context, content) {
  return ({ query }) => {
    const vhosts = useVhosts();
    const vhost = query.vhost ?? vhosts.data?.[0]?.name;
    return html`
      <${Page} title=${title} context=${context} actions=${vhost && html`<${VhostPicker} only=${vhost} />`}>
        ${vhost ? h(content, { key: vhost, vhost, query }) : loaded(vhosts, () => html`<${Empty}>You have access to no vhost.<//>`)}
      <//>`;
  };
}
