/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * A template whose values are names: path`queues/${vhost}/${name}`.
 * @param {TemplateStringsArray} parts
 * @param {string[]} names
 */
export function path(parts, ...names) {
  return String.raw(parts, ...names.map(encodeURIComponent));
}

/**
 * Adds the parameters that have a value.
 * @param {string} address
 * @param {Query} query
 */
export function withQuery(address, query) {
  const given = Object.entries(query).filter(([, value]) => value);
  const text = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return text ? `${address}${address.includes("?") ? "&" : "?"}${text}` : address;
}

/**
 * What an exchange is called in an address, where it cannot be nameless.
 * @param {string} name
 */
export const exchangeName = (name) => name || "amq.default";

/**
 * The address of a queue or an exchange, which is the same in the API and in the console.
 * @param {Kind} kind
 * @param {InVhost} object
 */
export const addressOf = (kind, { vhost, name }) => path`${kind}s/${vhost}/${exchangeName(name)}`;

/**
 * A list of the API, for one vhost or for all.
 * @param {string} list
 * @param {string | undefined} vhost
 */
export const inVhost = (list, vhost) => (vhost ? path`${list}/${vhost}` : list);
