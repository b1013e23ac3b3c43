import { compact, timeOfDay } from "../core/format.js";
import { html, useLayoutEffect, useRef, useState } from "../core/preact.js";
import { Card } from "./page.js";

const HEIGHT = 170;
// A canvas does not follow the theme, so these suit both.
const COLORS = ["#4c7ff0", "#e09422", "#22a57f", "#b565d9"];
// Rates are often equal, and then the line below must show through.
const DASHES = [[], [9, 7], [2, 6], [4, 12]];
const AXIS = { stroke: "#7c8594", font: "11px Inter, system-ui, sans-serif", ticks: { show: false } };
const GRID = { stroke: "#7c859426", width: 1 };

/**
 * @typedef {object} Lines
 * @property {number[]} times in milliseconds, oldest first
 * @property {Record<string, number[]>} values by label, one for each time
 */

/** @param {{title: string, lines: Lines, format: (value: number) => string, actions?: View}} props */
export function Chart({ title, lines: { times, values }, format, actions }) {
  const frame = useRef(/** @type {HTMLElement | null} */ (null));
  const plot = useRef(/** @type {import("uplot") | null} */ (null));
  const [pointedAt, setPointedAt] = useState(/** @type {number | null | undefined} */ (null));
  const labels = Object.keys(values);

  useLayoutEffect(() => {
    const element = /** @type {HTMLElement} */ (frame.current);
    const created = new uPlot(options(labels, element.clientWidth, setPointedAt), undefined, element);
    const resizing = new ResizeObserver(() => created.setSize({ width: element.clientWidth, height: HEIGHT }));
    resizing.observe(element);
    plot.current = created;
    return () => {
      resizing.disconnect();
      created.destroy();
    };
  }, [labels.join()]);
  useLayoutEffect(() => plot.current?.setData([times, ...Object.values(values)]), [times, values]);

  const legend = labels.map(
    (label, index) => html`
      <li><i style=${{ background: COLORS[index] }} />${label} <b>${format(values[label].at(pointedAt ?? -1) ?? 0)}</b></li>`,
  );
  return html`
    <${Card} title=${title} actions=${actions}>
      <div class=${times.length < 2 ? "chart waiting" : "chart"} ref=${frame} aria-hidden="true" />
      <ul class="legend">${times.length > 0 && legend}</ul>
    <//>`;
}

/**
 * @param {string[]} labels
 * @param {number} width
 * @param {(index: number | null | undefined) => void} onPoint
 * @returns {import("uplot").Options}
 */
function options(labels, width, onPoint) {
  /** @type {(label: string, index: number) => import("uplot").Series} */
  const line = (label, index) => ({
    label,
    stroke: COLORS[index],
    fill: index === 0 ? `${COLORS[index]}1c` : undefined,
    dash: DASHES[index],
    width: 2,
    points: { show: false },
  });
  return {
    width,
    height: HEIGHT,
    ms: 1,
    padding: [14, 28, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false } },
    scales: { y: { range: (_plot, _min, max) => [0, Math.max(4, max * 1.1)] } },
    axes: [
      { ...AXIS, size: 28, space: 90, grid: { show: false }, values: (_plot, ticks) => ticks.map(timeOfDay) },
      { ...AXIS, size: 52, grid: GRID, values: (_plot, ticks) => ticks.map(compact) },
    ],
    series: [{}, ...labels.map(line)],
    hooks: { setCursor: [(plot) => onPoint(plot.cursor.idx)] },
  };
}
