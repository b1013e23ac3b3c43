import { withQuery } from "./address.js";
import { Store } from "./store.js";

/**
 * Where the console is. All of it is in the address, so any view can be shared.
 * @typedef {object} Route
 * @property {string} address without the query
 * @property {string} section
 * @property {string[]} names
 * @property {Record<string, string | undefined>} query
 */

/** @returns {Route} */
function read() {
  const [address, ...query] = location.hash.replace(/^#\/?/, "").split("?");
  const [section, ...names] = address.split("/");
  try {
    const parameters = Object.fromEntries(new URLSearchParams(query.join("?")));
    return { address, section, names: names.map(decodeURIComponent), query: parameters };
  } catch {
    return { address, section: "malformed", names: [], query: {} };
  }
}

export const route = new Store(read());

addEventListener("hashchange", () => route.set(read()));

/** @param {string} address */
export function navigate(address) {
  history.pushState(null, "", `#/${address}`);
  route.set(read());
}

/**
 * Changes some parameters of the current page, without a step in the history.
 * @param {import("./address.js").Query} changes
 */
export function setQuery(changes) {
  history.replaceState(null, "", `#/${withQuery(route.value.address, { ...route.value.query, ...changes })}`);
  route.set(read());
}
