// Saves a picture of every page, in both themes and at phone width, to target/screenshots.

import { join } from "node:path";
import { Broker } from "./broker.js";
import { DESKTOP, launchChromium, Operator, PHONE } from "./operator.js";
import { openShop } from "./shop.js";

const LOOKS = {
  phone: { colorScheme: "light", viewport: PHONE },
  dark: { colorScheme: "dark", viewport: DESKTOP },
  light: { colorScheme: "light", viewport: DESKTOP },
};

const broker = await Broker.start();
const browser = await launchChromium();
const { pages, order } = await openShop(broker);
const orders = setInterval(() => order(Math.round(30 + 15 * Math.sin(Date.now() / 7000))), 250);

for (const [look, options] of Object.entries(LOOKS)) {
  const operator = await Operator.arrive(browser, broker.url, options);
  const { page } = operator;
  const save = (name) =>
    page.screenshot({ path: join(import.meta.dirname, `../../../target/screenshots/${look}-${name}.png`) });
  await operator.settle();
  await save("login");
  await operator.logIn();
  for (const [name, address] of Object.entries(pages).reverse()) {
    await operator.open(address);
    if (name === "trace") await operator.press("Start");
    if (name === "messages" || name === "trace") await page.locator("summary").first().click();
    await save(name);
  }
  await operator.open("queues");
  await operator.press("Add queue");
  await operator.fill({ "Add to arguments": "x-message-ttl" });
  await save("form");
  await page.close();
}

clearInterval(orders);
await browser.close();
await broker.dispose();
