import { get } from "./api.js";
import { useLayoutEffect, useState } from "./preact.js";
import { Store, useStore } from "./store.js";

const POLL_MILLIS = 3000;
export const ONCE = Number.POSITIVE_INFINITY;

const revision = new Store(0);

/** Has everything on the page load again, after a change. */
export const reloadAll = () => revision.set(revision.value + 1);

/**
 * @template T
 * @typedef {{data?: T, error?: Error}} Loading
 */

/**
 * Loads now, when the key changes, and at intervals while the tab is visible. What was loaded last stays meanwhile.
 * @template T
 * @param {string} key
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @returns {Loading<T>}
 */
export function useLoad(key, load, intervalMillis = POLL_MILLIS) {
  const [state, setState] = useState(/** @type {Loading<T>} */ ({}));
  useLayoutEffect(() => {
    const stop = new AbortController();
    let timer = 0;
    const whenVisible = () =>
      document.hidden ? document.addEventListener("visibilitychange", run, { once: true, signal: stop.signal }) : run();
    async function run() {
      /** @type {Loading<T>} */
      const outcome = await load(stop.signal).then(
        (data) => ({ data }),
        (error) => ({ error }),
      );
      if (stop.signal.aborted) return;
      setState((last) => ({ data: last.data, ...outcome }));
      const pause = outcome.error ? POLL_MILLIS : intervalMillis;
      if (pause !== ONCE) timer = setTimeout(whenVisible, pause);
    }
    run();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [key, useStore(revision)]);
  return state;
}

/**
 * @param {string} address
 * @param {number} [intervalMillis]
 */
export const useApi = (address, intervalMillis) => useLoad(address, (signal) => get(address, signal), intervalMillis);
