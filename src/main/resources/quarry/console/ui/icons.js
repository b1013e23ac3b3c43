import { html } from "../core/preact.js";

/** Strokes on a square of 24, by the label of what they stand for. @type {Record<string, string>} */
const STROKES = {
  Overview: "M4 4h7v9H4zM15 4h5v5h-5zM15 13h5v7h-5zM4 17h7v3H4z",
  Doctor: "M3 12h4l3-7 4 14 3-7h4",
  Cluster: "M4 4h16v6H4zM4 14h16v6H4zM8 7h.01M8 17h.01",
  Queues: "M3 7h18v10H3zM9 7v10M15 7v10",
  Exchanges: "M3 12h6l6-6h6M9 12l6 6h6M18 3l3 3-3 3M18 15l3 3-3 3",
  Bindings: "M9 7H8a5 5 0 0 0 0 10h1M15 7h1a5 5 0 0 1 0 10h-1M8 12h8",
  Policies: "M4 7h16M4 17h16M9 4v6M15 14v6",
  Topology: "M3 9.5h5v5H3zM16 3h5v5h-5zM16 16h5v5h-5zM8 12h4M16 5.5h-4v13h4",
  Trace: "M2 12q10-14 20 0-10 14-20 0zM12 9.5a2.5 2.5 0 1 0 .01 0",
  Connections: "M9 3v5M15 3v5M6 8h12v3a6 6 0 0 1-12 0zM12 17v4",
  Channels: "M4 8h16M4 16h16M16 4l4 4-4 4M8 12l-4 4 4 4",
  Consumers: "M12 3v11M8 10l4 4 4-4M4 15v5h16v-5",
  Vhosts: "M12 3l9 5-9 5-9-5zM3 14l9 5 9-5",
  Users: "M12 4a4 4 0 1 0 .01 0M4 21a8 6 0 0 1 16 0",
  Permissions: "M5 11h14v9H5zM8 11V8a4 4 0 0 1 8 0v3",
  Definitions: "M6 3h8l5 5v13H6zM14 3v5h5M10 13h5M10 17h5",
  "Switch theme": "M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z",
  "Log out": "M10 4H5v16h5M10 12h11M17 8l4 4-4 4",
};

/** @param {string} label */
export const icon = (label) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${STROKES[label]} /></svg>`;

/**
 * @param {string} label
 * @param {() => unknown} onClick
 */
export const iconButton = (label, onClick) =>
  html`<button aria-label=${label} title=${label} onClick=${onClick}>${icon(label)}</button>`;
