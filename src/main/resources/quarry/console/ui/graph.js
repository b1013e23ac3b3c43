import { addressOf, exchangeName } from "../core/address.js";
import { layOut } from "../core/layout.js";
import { html, useMemo } from "../core/preact.js";

const BOX = { minWidth: 96, maxWidth: 200, height: 46 };
const LABEL = { minWidth: 16, maxWidth: 130, height: 18 };

/** Of a route's steps that the map does not have. */
const MAX_ADDED_LINKS = 50;

/** @typedef {import("../core/layout.js").Slot} Slot */

/** @type {(kind: Kind, name: string) => string} */
const idOf = (kind, name) => `${kind} ${name}`;

/** @param {RouteStep} step */
const sourceOf = ({ source, via }) => idOf(via === "dead_letter" ? "queue" : "exchange", source);

/** @param {RouteStep} step */
const destinationOf = ({ destination, destination_type }) => idOf(destination_type, destination);

/** @param {RouteStep} step */
const stepId = (step) => JSON.stringify([sourceOf(step), destinationOf(step), step.via]);

/**
 * A vhost's map, in which a message's route stands out.
 * @param {{vhost: string, map: RouteMap, route?: Explanation & {from: string}}} props
 */
export function Graph({ vhost, map, route }) {
  const { places, links, layout } = useMemo(() => arrange(map, route), [JSON.stringify([map, route])]);
  const taken = new Set(route?.steps.flatMap((step) => [stepId(step), destinationOf(step)]));
  if (route) taken.add(idOf("exchange", route.from));
  /** @param {string} id */
  const emphasis = (id) => (route && (taken.has(id) ? "taken" : "passed")) ?? "";

  const boxes = places.map(
    ({ kind, name, type }, index) => html`
      <a class="box ${kind} ${type ? "" : "missing"} ${emphasis(idOf(kind, name))}" style=${frame(layout.boxes[index])}
        href="#/${addressOf(kind, { vhost, name })}" title=${exchangeName(name)}>
        <b>${exchangeName(name)}</b><small>${type === kind ? kind : `${type ?? "missing"} ${kind}`}</small>
      </a>`,
  );
  const lines = links.map(
    (link, index) => html`<path class="${link.via} ${emphasis(stepId(link))}" d=${line(layout.ways[index])} />`,
  );
  const labels = links.map(
    (link, index) => html`
      <p class="label ${link.via} ${emphasis(stepId(link))}" style=${frame(layout.ways[index].slots[1])}>
        ${labelOf(link) && html`<span title=${labelOf(link)}>${labelOf(link)}</span>`}
      </p>`,
  );
  return html`
    <div class="scroll graph" tabindex="0">
      <div style=${{ width: `${layout.width}px`, height: `${layout.height}px` }}>
        <svg aria-hidden="true">${lines}</svg>${labels}${boxes}
      </div>
    </div>`;
}

/**
 * The map may be an excerpt, and leaves the default exchange's bindings out, so the route can add to it.
 * @param {RouteMap} map
 * @param {Explanation & {from: string}} [route]
 */
function arrange(map, route) {
  const known = new Set(map.links.map(stepId));
  const added = (route?.steps ?? [])
    .filter((step) => step.via !== "delay" && !known.has(stepId(step)))
    .slice(0, MAX_ADDED_LINKS);
  const byId = new Map(map.places.map((place) => [idOf(place.kind, place.name), place]));
  /** @type {(kind: Kind, name: string) => unknown} */
  const include = (kind, name) => byId.has(idOf(kind, name)) || byId.set(idOf(kind, name), { kind, name, type: kind });
  if (route) include("exchange", route.from);
  for (const step of added) {
    include("exchange", step.source);
    include(step.destination_type, step.destination);
  }

  const [ids, places] = [[...byId.keys()], [...byId.values()]];
  const links = [...map.links, ...added.map((step) => ({ ...step, keys: [], key_count: 0 }))];
  const sizes = places.map(({ name, kind, type }) => sizeOf(BOX, exchangeName(name), `${type ?? "missing"} ${kind}`));
  const edges = links.map((link) => ({
    from: ids.indexOf(sourceOf(link)),
    to: ids.indexOf(destinationOf(link)),
    label: sizeOf(LABEL, labelOf(link)),
  }));
  return { places, links, layout: layOut(sizes, edges) };
}

/** @param {Link} link */
function labelOf({ via, keys, key_count }) {
  if (via === "alternate") return "alternate";
  if (via === "dead_letter") return keys.length > 0 ? `dead as ${keys[0]}` : "dead letters";
  return keys.filter(Boolean).join(", ") + (key_count > keys.length ? ", …" : "");
}

/**
 * An estimate will do, since what does not fit ends in an ellipsis. Chinese and the like take two places.
 * @param {typeof BOX} limits
 * @param {string[]} lines
 */
function sizeOf({ minWidth, maxWidth, height }, ...lines) {
  const places = Math.max(...lines.map((text) => text.replace(/[\u2e80-\uffff]/g, "..").length));
  return { width: Math.min(maxWidth, Math.max(minWidth, places * 7.5 + height * 0.7)), height };
}

/** @param {Slot} slot */
const frame = ({ x, y, width, height }) => ({
  left: `${x}px`,
  top: `${y - height / 2}px`,
  width: `${width}px`,
  height: `${height}px`,
});

/** @param {import("../core/layout.js").Way} way */
function line({ slots, isBackward }) {
  const [first, last] = [slots[0], slots[slots.length - 1]];
  const curves = slots.slice(1).map((slot, index) => {
    const before = slots[index];
    const middle = (before.x + before.width + slot.x) / 2;
    return `H${before.x + before.width} C${middle} ${before.y} ${middle} ${slot.y} ${slot.x} ${slot.y}`;
  });
  const start = `M${first.x + first.width} ${first.y}`;
  const arrow = isBackward ? `${start} m6 -4 l-6 4 l6 4` : `M${last.x} ${last.y} m-6 -4 l6 4 l-6 4`;
  return `${start} ${curves.join(" ")} ${arrow}`;
}
