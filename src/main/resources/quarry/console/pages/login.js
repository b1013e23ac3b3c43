import { html, useEffect } from "../core/preact.js";
import { hasEnded, logIn } from "../core/session.js";
import { Form } from "../ui/form.js";

/** @type {import("../ui/field.js").Field[]} */
const FIELDS = [
  { name: "name", label: "User name", required: true, autocomplete: "username" },
  { name: "password", label: "Password", type: "password", autocomplete: "current-password" },
];

export function LoginPage() {
  useEffect(() => {
    document.title = "Log in · Quarry";
    document.querySelector("input")?.focus();
  }, []);
  /** @param {import("../ui/field.js").Values} values */
  const submit = ({ name, password }) => logIn(name, password);
  return html`
    <main class="login">
      <div class="card">
        <h1 class="brand"><img src="console/icon.svg" alt="" /> Quarry</h1>
        ${hasEnded() && html`<p class="notice warn">Your session has ended.</p>`}
        <${Form} verb="Log in" fields=${FIELDS} submit=${submit} />
      </div>
    </main>`;
}
