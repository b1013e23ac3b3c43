import { Store } from "./store.js";

const READ_PATIENCE_MILLIS = 15_000;

/** Whether the last request reached a broker. */
export const reachable = new Store(true);

/** Who is logged in: null for nobody, and undefined until that is known. */
export const user = new Store(/** @type {Pick<User, "name" | "tags"> | null | undefined} */ (undefined));

/** The broker's refusal. Its message is the broker's reason. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {{error?: string, reason?: string, alarms?: Alarm[]} & Partial<ImportReport>} answer
   */
  constructor(status, answer) {
    super(answer.reason ?? `The answer has the status ${status}.`);
    this.status = status;
    this.answer = answer;
  }
}

/**
 * Sends a request, with the session unless it has a password, and throws unless it succeeds.
 * @param {string} address what follows `api/`
 * @param {RequestInit & {headers?: Record<string, string>}} [init]
 */
export async function request(address, init = {}) {
  // A browser resolves these, however they are escaped, and the request would be about something else.
  if (/\/\.\.?(\/|\?|$)/.test(address)) {
    throw new Error('A browser cannot ask for the names "." and "..". Use quarry ctl.');
  }
  const headers = init.headers?.Authorization ? init.headers : { ...init.headers, "X-Quarry-Session": "1" };
  const response = await fetch(`api/${address}`, { ...init, headers }).catch((failure) => {
    if (failure.name === "AbortError") throw failure;
    reachable.set(false);
    throw new Error("The broker does not answer.");
  });
  if (response.ok) {
    reachable.set(true);
    return response;
  }
  const answer = await response.json().catch(() => ({}));
  // A failure that gives no reason is a proxy's.
  reachable.set(response.status < 500 || answer.reason !== undefined);
  if (answer.error === "session_ended") user.set(null);
  throw new Refusal(response.status, answer);
}

/**
 * Like `JSON.parse`, but an integer that a number would round becomes its digits.
 * @param {string} text
 */
export function parse(text) {
  /** @type {(key: string, value: unknown, context?: {source: string}) => unknown} */
  const keepDigits = (_key, value, context) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? (context?.source ?? value) : value;
  return JSON.parse(text, keepDigits);
}

/**
 * @param {string} address
 * @param {AbortSignal} [signal]
 */
export async function get(address, signal) {
  const patience = AbortSignal.timeout(READ_PATIENCE_MILLIS);
  const response = await request(address, { signal: signal ? AbortSignal.any([signal, patience]) : patience });
  return parse(await response.text());
}

/**
 * @param {"PUT" | "POST" | "DELETE"} method
 * @param {string} address
 * @param {object} [body]
 */
export async function send(method, address, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(address, { method, headers, body: body && JSON.stringify(body) });
  return parse((await response.text()) || "null");
}

/**
 * A header takes one character for each byte.
 * @param {string} text
 */
export const utf8Header = (text) => String.fromCharCode(...new TextEncoder().encode(text));

/**
 * A PUT replaces what is there, which somebody who adds a thing does not mean.
 * @param {string} list
 * @param {string} name
 */
export async function refuseIfTaken(list, name) {
  /** @type {Named[]} */
  const similar = await get(`${list}?columns=name&name=${encodeURIComponent(name)}`);
  if (similar.some((other) => other.name === name)) throw new Error(`The name "${name}" is taken.`);
}
