import { get, request, send, user, utf8Header } from "./api.js";
import { Store } from "./store.js";

/** Scripts cannot see the cookie. This says that there may be one, and spares a visitor a request that must fail. */
const HINT = "quarry.logged-in";

user.subscribe(() => (user.value ? localStorage.setItem(HINT, "yes") : localStorage.removeItem(HINT)));

// A logout in one tab is one in all.
addEventListener("storage", (event) => event.key === HINT && !event.newValue && user.set(null));

let expectsSession = localStorage.getItem(HINT) !== null;

/** Whether the login page shows for another reason than a first visit or a logout. */
export const hasEnded = () => expectsSession;

export async function resumeSession() {
  user.set(expectsSession ? await get("whoami") : null);
}

/**
 * @param {string} name
 * @param {string} password
 */
export async function logIn(name, password) {
  const headers = { Authorization: `Basic ${btoa(utf8Header(`${name}:${password}`))}` };
  await request("session", { method: "POST", headers });
  const loggedIn = await get("whoami").catch((failure) => {
    const isUnknown = failure.answer?.error === "session_ended";
    throw isUnknown
      ? new Error("The password is right, but the session was lost. Allow cookies, or log in at one node directly.")
      : failure;
  });
  expectsSession = true;
  user.set(loggedIn);
}

/** The pages stop first, since the broker would refuse a poll that crosses the logout. */
export const isLoggingOut = new Store(false);

export async function logOut() {
  isLoggingOut.set(true);
  try {
    await send("DELETE", "session");
    expectsSession = false;
    user.set(null);
  } finally {
    isLoggingOut.set(false);
  }
}

/**
 * Whether to offer what takes this tag. It is the broker that enforces it.
 * @param {"policymaker" | "monitoring" | "administrator"} [tag]
 */
export function may(tag) {
  return !tag || (user.value?.tags ?? []).some((held) => held === tag || held === "administrator");
}
