const NONE = "–";
const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const FINE = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
// Sweden writes dates as ISO 8601 does.
const MOMENT = new Intl.DateTimeFormat("sv", { dateStyle: "short", timeStyle: "medium" });

/** @param {number | undefined} value */
export const count = (value) => (value === undefined ? NONE : WHOLE.format(value));

/** @param {number} value */
export const compact = (value) => COMPACT.format(value);

/**
 * @param {number} value
 * @param {string} noun
 */
export const counted = (value, noun) => `${count(value)} ${noun}${value === 1 ? "" : "s"}`;

/** @param {number} value */
export const perSecond = (value) => `${(value < 100 ? FINE : WHOLE).format(value)}/s`;

/**
 * @param {Traffic} object
 * @param {string} figure
 */
export const rate = (object, figure) => perSecond(object.message_stats?.[`${figure}_details`]?.rate ?? 0);

/** @param {number | undefined} value */
export function bytes(value) {
  if (value === undefined) return NONE;
  const power = Math.min(4, Math.floor(Math.log2(Math.max(1, value)) / 10));
  return `${FINE.format(value / 1024 ** power)} ${["B", "KiB", "MiB", "GiB", "TiB"][power]}`;
}

/** @param {number | undefined} millis */
export function duration(millis) {
  if (millis === undefined) return NONE;
  const minutes = Math.floor(millis / 60_000);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return `${Math.floor(hours / 24)} d ${hours % 24} h`;
  if (hours >= 1) return `${hours} h ${minutes % 60} min`;
  return minutes >= 1 ? `${minutes} min` : `${Math.floor(millis / 1000)} s`;
}

/**
 * In the browser's time zone. A message's headers may hold anything where a time should be.
 * @param {number} millis
 */
export const moment = (millis) => (Number.isNaN(new Date(millis).getTime()) ? NONE : MOMENT.format(millis));

/** @param {number} millis */
export const timeOfDay = (millis) => moment(millis).slice(-8);

/** @param {unknown} value */
export const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
