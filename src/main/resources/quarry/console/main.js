import { user } from "./core/api.js";
import { ONCE, useLoad } from "./core/load.js";
import { h, html, render } from "./core/preact.js";
import { isLoggingOut, resumeSession } from "./core/session.js";
import { useStore } from "./core/store.js";
import { applyTheme } from "./core/theme.js";
import { LoginPage } from "./pages/login.js";
import { Shell } from "./shell.js";
import { Problem } from "./ui/states.js";

function Resuming() {
  const { error } = useLoad("session", resumeSession, ONCE);
  return html`<main class="login">${error && html`<${Problem} error=${error} />`}</main>`;
}

function Console() {
  const current = useStore(user);
  if (useStore(isLoggingOut))
    return html`<main class="login"><p class="empty loading" role="status">Logging out…</p></main>`;
  if (current === undefined) return h(Resuming, {});
  return current ? h(Shell, {}) : h(LoginPage, {});
}

applyTheme();
render(h(Console, {}), document.body);
