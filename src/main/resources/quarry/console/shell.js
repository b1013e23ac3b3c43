import { withQuery } from "./core/address.js";
import { Refusal, reachable, user } from "./core/api.js";
import { useApi } from "./core/load.js";
import { h, html, useLayoutEffect, useRef, useState } from "./core/preact.js";
import { route } from "./core/route.js";
import { logOut, may } from "./core/session.js";
import { useStore } from "./core/store.js";
import { switchTheme } from "./core/theme.js";
import { MENU } from "./sections.js";
import { attempt, closeDialog, Dialogs } from "./ui/dialog.js";
import { icon, iconButton } from "./ui/icons.js";
import { Page } from "./ui/page.js";
import { Empty } from "./ui/states.js";
import { chosenVhost } from "./ui/vhost-picker.js";

/** What surrounds every page. */
export function Shell() {
  const current = useStore(route);
  const [isMenuOpen, setMenuOpen] = useState(false);
  const main = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    setMenuOpen(false);
    scrollTo(0, 0);
    main.current?.focus({ preventScroll: true });
    return closeDialog;
  }, [current.address]);

  const section = Object.values(MENU)
    .flat()
    .find(({ id, needs }) => id === current.section && may(needs));
  return html`
    <div class="shell">
      <header class=${isMenuOpen ? "sidebar open" : "sidebar"}>
        <div class="brand">
          <img src="console/icon.svg" alt="" /> Quarry
          <button class="menu" aria-expanded=${isMenuOpen} onClick=${() => setMenuOpen(!isMenuOpen)}>Menu</button>
        </div>
        <${Menu} current=${section} />
        <div class="account">
          <span title=${user.value?.name}>${user.value?.name}</span>
          ${iconButton("Switch theme", switchTheme)}${iconButton("Log out", () => attempt("Log out", logOut))}
        </div>
      </header>
      <main ref=${main} tabindex="-1">
        <${Health} />
        ${h(section?.pages[current.names.length] ?? NoSuchPage, { ...current, key: current.address })}
      </main>
      <${Dialogs} />
    </div>`;
}

/** @param {{current?: import("./sections.js").Section}} props */
function Menu({ current }) {
  const vhost = useStore(chosenVhost);
  const groups = Object.entries(MENU).map(([title, sections]) => {
    const links = sections
      .filter(({ needs }) => may(needs))
      .map(
        (section) => html`
          <a href="#/${withQuery(section.id, { vhost })}" aria-current=${section === current ? "page" : undefined}>
            ${icon(section.label)}${section.label}
          </a>`,
      );
    return (
      links.length > 0 && html`<div role="group" aria-label=${title}><p aria-hidden="true">${title}</p>${links}</div>`
    );
  });
  return html`<nav aria-label="Sections">${groups}</nav>`;
}

/** Tells on every page of an alarm, or of a broker that is gone. */
function Health() {
  const { error } = useApi("health/checks/alarms");
  if (!useStore(reachable)) {
    return html`<p class="banner" role="alert">
      <strong>The broker is unreachable.</strong> What you see may be out of date. The console keeps trying.
    </p>`;
  }
  return (
    error instanceof Refusal && html`<p class="banner" role="alert"><strong>Attention:</strong> ${warningOf(error)}</p>`
  );
}

/** @param {Refusal} refusal */
function warningOf({ answer, message }) {
  const alarms = answer.alarms?.map(
    ({ node, resource }) => `${node} is short of ${resource === "disk" ? "disk space" : resource}`,
  );
  return alarms ? `Publishers are blocked, since ${alarms.join(" and ")}.` : message;
}

function NoSuchPage() {
  return html`<${Page} title="No such page"><${Empty}>The address is wrong, or your tags do not allow this page.<//><//>`;
}
