import { withQuery } from "../core/address.js";
import { get, Refusal } from "../core/api.js";
import { count } from "../core/format.js";
import { useLoad } from "../core/load.js";
import { h, html } from "../core/preact.js";
import { route, setQuery } from "../core/route.js";
import { useStore } from "../core/store.js";
import { Empty, loaded } from "./states.js";
import { table } from "./table.js";

const PAGE_SIZE = 50;

/**
 * @template T
 * @typedef {object} ListOptions
 * @property {string} noun in the plural
 * @property {string | T[]} source a list of the API, which then does the work, or the rows themselves
 * @property {import("./table.js").Column<T>[]} columns
 * @property {string[]} [searchIn] fields, if not just the name
 * @property {string} [title] for a list that is only part of its page
 * @property {View} [actions]
 */

/** @typedef {{search: string, sort?: string, isReversed: boolean, page: number}} Selection */

/**
 * A table that is searched, sorted and paged, all of which the address keeps.
 * @template T
 * @param {ListOptions<T>} options
 */
export const list = (options) => h(/** @type {typeof List<T>} */ (List), options);

/**
 * @template T
 * @param {ListOptions<T>} props
 */
function List({ noun, source, columns, searchIn = ["name"], title, actions }) {
  const [selection, select] = useSelection(title ? `${title.toLowerCase().replaceAll(" ", "-")}.` : "");
  const { search, sort, isReversed, page } = selection;
  const address = typeof source === "string" ? pageAddress(source, selection, searchIn) : "";
  const fetched = useLoad(address, async (signal) => {
    try {
      return address ? await get(address, signal) : undefined;
    } catch (failure) {
      if (failure instanceof Refusal && failure.answer.error === "page_out_of_range") select({ page: 1 });
      throw failure;
    }
  });

  /** @param {Page<T>} found */
  function show(found) {
    if (found.items.length === 0)
      return html`<${Empty}>${search ? `No ${noun} match "${search}".` : `No ${noun}.`}<//>`;
    /** @type {import("./table.js").Order} */
    const order = {
      field: sort,
      isReversed,
      choose: (field, reversed) => select({ sort: field, isReversed: reversed }),
    };
    return [table(columns, found.items, order), pager(found, Math.min(page, found.page_count), select)];
  }

  return html`
    <section class="card" aria-label=${title ?? noun}>
      <div class="bar">
        ${title && html`<h2>${title}</h2>`}
        <input type="search" aria-label="Search ${noun}" placeholder="Search ${noun}" value=${search}
          onInput=${(/** @type {Edit} */ event) => select({ search: event.currentTarget.value })} />
        ${actions && html`<div class="actions">${actions}</div>`}
      </div>
      ${typeof source === "string" ? loaded(fetched, show) : show(pageOf(source, selection, searchIn))}
    </section>`;
}

/**
 * @param {string} prefix tells this list's parameters from those of others on the page
 * @returns {[Selection, (changes: Partial<Selection>) => void]}
 */
function useSelection(prefix) {
  const { query } = useStore(route);
  const selection = {
    search: query[`${prefix}search`] ?? "",
    sort: query[`${prefix}sort`],
    isReversed: Boolean(query[`${prefix}reverse`]),
    page: Math.max(1, Number.parseInt(query[`${prefix}page`] ?? "", 10) || 1),
  };
  /** @param {Partial<Selection>} changes */
  function select(changes) {
    const { search, sort, isReversed, page } = { ...selection, page: 1, ...changes };
    setQuery({
      [`${prefix}search`]: search,
      [`${prefix}sort`]: sort,
      [`${prefix}reverse`]: isReversed,
      [`${prefix}page`]: page > 1 && page,
    });
  }
  return [selection, select];
}

/**
 * @param {string} source
 * @param {Selection} selection
 * @param {string[]} searchIn
 */
function pageAddress(source, { search, sort, isReversed, page }, searchIn) {
  const filter = search ? { name: search, name_in: searchIn.join() } : {};
  return withQuery(source, { page, page_size: PAGE_SIZE, sort, sort_reverse: isReversed, ...filter });
}

/**
 * Does for rows at hand what the API does for its lists.
 * @template T
 * @param {T[]} rows
 * @param {Selection} selection
 * @param {string[]} searchIn
 * @returns {Page<T>}
 */
function pageOf(rows, { search, sort, isReversed, page }, searchIn) {
  /** @type {(row: T, field: string) => string} */
  const read = (row, field) => String(field.split(".").reduce((value, key) => Object(value)[key], row) ?? "");
  const wanted = search.toLowerCase();
  const found = rows.filter((row) => searchIn.some((field) => read(row, field).toLowerCase().includes(wanted)));
  const { compare } = new Intl.Collator("en", { numeric: true });
  if (sort) found.sort((one, other) => compare(read(one, sort), read(other, sort)));
  if (isReversed) found.reverse();
  const pageCount = Math.ceil(found.length / PAGE_SIZE);
  const first = (Math.min(page, pageCount) - 1) * PAGE_SIZE;
  const items = found.slice(first, first + PAGE_SIZE);
  return { items, filtered_count: found.length, total_count: rows.length, page_count: pageCount };
}

/**
 * @param {Page<unknown>} found
 * @param {number} page
 * @param {(changes: Partial<Selection>) => void} select
 */
function pager({ items, filtered_count, page_count }, page, select) {
  const first = (page - 1) * PAGE_SIZE;
  return (
    page_count > 1 &&
    html`
      <div class="bar pager">
        <span>${count(first + 1)}–${count(first + items.length)} of ${count(filtered_count)}</span>
        <div class="actions">
          <button disabled=${page === 1} onClick=${() => select({ page: page - 1 })}>Previous</button>
          <button disabled=${page === page_count} onClick=${() => select({ page: page + 1 })}>Next</button>
        </div>
      </div>`
  );
}
