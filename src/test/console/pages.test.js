// What holds for all pages, and how the console bears trouble.

import assert from "node:assert/strict";
import { after, before, beforeEach, test } from "node:test";
import axe from "axe-core";
import { Broker } from "./broker.js";
import { DESKTOP, launchChromium, Operator, PHONE } from "./operator.js";
import { openShop } from "./shop.js";

let broker, browser, pages, operator, page;

before(async () => {
  broker = await Broker.start();
  browser = await launchChromium();
  ({ pages } = await openShop(broker));
  operator = await Operator.arrive(browser, broker.url);
  page = operator.page;
});

beforeEach(() => page.setViewportSize(DESKTOP));

after(async () => {
  await browser?.close();
  await broker?.dispose();
});

/** Opens each page, and lists what is wrong with any of them. */
async function flawsOf(names) {
  const flaws = [];
  for (const name of names) {
    await operator.open(pages[name]);
    const found = await page.evaluate(async () => {
      const options = { runOnly: ["wcag2a", "wcag2aa"], resultTypes: ["violations"], preload: false };
      const { violations } = await axe.run(options);
      return [
        ...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
        document.documentElement.scrollWidth > innerWidth && "too wide",
        document.querySelector(".notice.bad")?.textContent,
      ];
    });
    flaws.push(...found.filter(Boolean).map((flaw) => `${name}: ${flaw}`));
  }
  return flaws;
}

test("a wrong password is refused, and the keyboard alone logs in and adds a queue", async () => {
  const { keyboard } = page;
  await page.locator("input:focus").waitFor();
  await keyboard.type("guest");
  await keyboard.press("Tab");
  await keyboard.type("gues\n");
  await operator.sees("Login failed");
  operator.assertNoErrors(/status of 401/);
  await keyboard.type("t\n");
  await operator.isAt("Overview");

  await operator.open("queues?vhost=shop");
  for (const key of ["Tab", "Tab", "Enter"]) await keyboard.press(key);
  await operator.dialog.waitFor();
  await keyboard.type("typed\n");
  await operator.isAt("typed");
});

test("every page is accessible, fits a phone, and logs no error", async () => {
  await page.evaluate(axe.source);
  await page.setViewportSize(PHONE);
  assert.deepEqual(await flawsOf(Object.keys(pages)), []);
  await operator.press("Menu");
  await operator.goTo("Doctor");
  await operator.row("emails").getByText("bounces").waitFor();
  operator.assertNoErrors();
});

test("the dark theme is legible, and is kept", async () => {
  await operator.press("Switch theme");
  assert.deepEqual(await flawsOf(["overview", "route", "messages"]), []);
  await page.reload();
  assert.equal(await page.evaluate(() => getComputedStyle(document.body).backgroundColor), "rgb(15, 18, 24)");
});

test("a list's search, order and page are in its address", async () => {
  const queues = Array.from({ length: 60 }, (_, index) => ({ name: `many-${100 + index}` }));
  await broker.api("POST", "definitions/shop", { queues });
  await operator.open("queues");
  await operator.fill({ "Search queues": "MANY" }, operator.main);
  await operator.press("Name");
  await operator.press("Name ↑");
  await operator.press("Next");
  await page.reload();
  await operator.sees("51–60 of 60");
  assert.equal(await page.locator("tbody a").first().innerText(), "many-109");
  await operator.fill({ "Search queues": "none" }, operator.main);
  await operator.sees('No queues match "none".');
  operator.assertNoErrors();

  await operator.open("queues/shop/absent");
  await operator.sees("This does not exist");
  await operator.open("queues/%");
  await operator.isAt("No such page");
  operator.assertNoErrors(/status of 404/);
});

test("an outage keeps the last data, and the session outlasts it to show an alarm", async () => {
  await operator.open("queues?search=billing");
  await broker.stop();
  await operator.sees("The broker is unreachable.");
  assert.equal(await operator.row("billing").count(), 1);
  await broker.launch({ QUARRY_DISK_FREE_LIMIT: "1000000G" });
  await operator.sees(/Publishers are blocked, since .* is short of disk space/);
  await operator.goTo("Overview");
  await operator.sees("disk alarm");
  operator.assertNoErrors(/net::ERR_|status of 503/);
});

test("a session that ends leads to the login, and then back to the page", async () => {
  await operator.open("policies");
  await broker.api("PUT", "users/guest", { password: "changed", tags: "administrator" });
  await operator.sees("Your session has ended.");
  await operator.logIn("guest", "changed");
  await operator.isAt("Policies");
  operator.assertNoErrors(/status of (401|503)/);
});
