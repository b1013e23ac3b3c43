// The modules that need no browser.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

const MAIN = new URL("../../main/", import.meta.url);
const read = (file) => readFile(new URL(file, MAIN), "utf8");

// Outside a package, Node.js 20 would take these for CommonJS.
const load = async (file) =>
  import(`data:text/javascript,${encodeURIComponent(await read(`resources/quarry/console/${file}`))}`);

/** Whole numbers below a bound, from a seed. */
function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48_271) % 2_147_483_647;
    return state % bound;
  };
}

test("in any graph, nothing overlaps and every edge joins its boxes", async () => {
  const { layOut } = await load("core/layout.js");
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const size = () => ({ width: 10 + random(100), height: 10 + random(40) });
    const sizes = Array.from({ length: 1 + random(15) }, size);
    const end = () => random(sizes.length);
    const edges = Array.from({ length: random(20) }, () => ({ from: end(), to: end(), label: size() }));
    const { boxes, ways, width, height } = layOut(sizes, edges);

    const slots = [...new Set([...boxes, ...ways.flatMap((way) => way.slots)])];
    for (const one of slots) {
      const isInside =
        one.x + one.width <= width && one.y - one.height / 2 > -0.01 && one.y + one.height / 2 < height + 0.01;
      const overlaps = (other) =>
        other !== one && other.column === one.column && Math.abs(one.y - other.y) < (one.height + other.height) / 2;
      assert.ok(isInside && !slots.some(overlaps), `seed ${seed}`);
    }
    edges.forEach(({ from, to }, index) => {
      const way = ways[index].isBackward ? ways[index].slots.toReversed() : ways[index].slots;
      assert.ok(from === to || (way[0] === boxes[from] && way.at(-1) === boxes[to]), `seed ${seed}`);
    });
  }
});

test("JSON is indented as JSON.stringify does it", async () => {
  const { indentedJson } = await load("core/payload.js");
  for (let seed = 1; seed <= 200; seed++) {
    const random = seeded(seed);
    const text = () => Array.from({ length: random(5) }, () => '"\\{}[],: \n订'[random(11)]).join("");
    const several = (depth) => Array.from({ length: random(4) }, () => [text(), value(depth + 1)]);
    const kinds = [
      text,
      () => random(99) - 0.5,
      () => null,
      (depth) => several(depth),
      (depth) => Object.fromEntries(several(depth)),
    ];
    const value = (depth) => kinds[random(depth < 3 ? 5 : 3)](depth);
    const sample = several(0);
    assert.equal(indentedJson(JSON.stringify(sample)), JSON.stringify(sample, null, 2), `seed ${seed}`);
  }
});

test("the forms offer every queue argument that has an effect", async () => {
  const { queueArguments } = await load("forms/keys.js");
  const [effective] = (await read("java/quarry/queue/QueueArgument.java")).split("change nothing here");
  const names = [...effective.matchAll(/^ {4}([A-Z_]+)\(/gm)].map(
    ([, name]) => `x-${name.toLowerCase().replaceAll("_", "-")}`,
  );
  const offered = queueArguments("default").map(({ name }) => name);
  assert.deepEqual(offered.sort(), names.sort());
});
