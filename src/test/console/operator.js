import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

export const DESKTOP = { width: 1440, height: 900 };
export const PHONE = { width: 375, height: 740 };

export function launchChromium() {
  const executablePath = process.env.CHROMIUM ?? execFileSync("sh", ["-c", "command -v chromium"]).toString().trim();
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** The browser tells the console of a new address in a later task, and until then the old page looks settled. */
function markNavigations() {
  const mark = (isUnderWay) => document.documentElement.toggleAttribute("data-navigating", isUnderWay);
  navigation.addEventListener("navigate", (event) => event.hashChange && mark(true));
  addEventListener("hashchange", () => setTimeout(mark, 0, false));
}

/** Somebody at the console, who finds things by their labels. */
export class Operator {
  #errors = [];

  static async arrive(browser, url, options = {}) {
    const operator = new Operator();
    const page = await (await browser.newContext({ viewport: DESKTOP, ...options })).newPage();
    page.on("console", (message) => message.type() === "error" && operator.#errors.push(message.text()));
    page.on("pageerror", (error) => operator.#errors.push(error.stack));
    page.setDefaultTimeout(60_000);
    await page.addInitScript(markNavigations);
    await page.goto(`${url}/`);
    return Object.assign(operator, { page, url, main: page.locator("main"), dialog: page.getByRole("dialog") });
  }

  /** Fails on any error in the browser's console, but for the refusals that were asked for. */
  assertNoErrors(expected = /^$/) {
    assert.deepEqual(
      this.#errors.splice(0).filter((error) => !expected.test(error)),
      [],
    );
  }

  async logIn(name = "guest", password = "guest") {
    await this.fill({ "User name": name, Password: password }, this.main);
    await this.press("Log in");
    await this.page.locator(".shell").waitFor();
  }

  async open(address) {
    await this.page.goto(`${this.url}/#/${address}`);
    await this.settle();
  }

  /** Until all that the page loads is on the screen. */
  async settle() {
    await this.page.locator("html:not([data-navigating]) body:has(h1):not(:has(.loading))").waitFor();
  }

  goTo(section) {
    return this.follow(section, this.page.getByRole("navigation", { name: "Sections" }));
  }

  async follow(name, scope = this.main) {
    await scope.getByRole("link", { name, exact: true }).first().click();
    await this.settle();
  }

  press(name, scope = this.page) {
    return scope.getByRole("button", { name, exact: true }).click();
  }

  async fill(values, scope = this.dialog) {
    for (const [label, value] of Object.entries(values)) {
      const field = scope.getByLabel(label, { exact: true }).last();
      if (typeof value === "boolean") await field.setChecked(value);
      else if (await field.evaluate((element) => element.tagName === "SELECT")) await field.selectOption(value);
      else await field.fill(value);
    }
  }

  /** Fills the open dialog in, sends it, and waits for it to close. */
  async submit(verb, values = {}) {
    await this.fill(values);
    await this.press(verb, this.dialog);
    await this.dialog.waitFor({ state: "detached" });
  }

  sees(text, scope = this.page) {
    return scope.getByText(text).first().waitFor();
  }

  isAt(name) {
    return this.page.getByRole("heading", { level: 1, name, exact: true }).waitFor();
  }

  row(text) {
    return this.main.getByRole("row").filter({ hasText: text });
  }

  figure(label) {
    return this.main.locator(".figures div").filter({ hasText: label }).locator("dd").innerText();
  }
}
