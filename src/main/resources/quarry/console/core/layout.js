// Lays a directed graph out from left to right. Boxes take the even columns. An edge has its label in the column after
// its left end, and an empty slot in every further column that it crosses, so nothing is ever drawn over anything.

const [GAP_X, GAP_Y, GAP_BETWEEN_PARTS] = [30, 10, 22];
const SWEEPS = 4;

/**
 * @typedef {{width: number, height: number}} Size
 * @typedef {Size & {column: number, x: number, y: number, left: Slot[], right: Slot[]}} Slot `y` is its middle
 * @typedef {{from: number, to: number, label: Size}} Edge between the boxes with these indexes
 * @typedef {{slots: Slot[], isBackward: boolean}} Way from left to right, both boxes included
 */

/**
 * @param {Size[]} sizes of the boxes
 * @param {Edge[]} edges
 * @returns {Size & {boxes: Slot[], ways: Way[]}}
 */
export function layOut(sizes, edges) {
  const ranks = rank(sizes.length, edges);
  const boxes = sizes.map((size, index) => slot(size, 2 * ranks[index]));
  const ways = edges.map(({ from, to, label }) => connect(boxes[from], boxes[to], label));
  const parts = connectedParts(boxes);
  let top = 0;
  for (const part of parts) top = placeDown(part, top) + GAP_BETWEEN_PARTS;
  return { boxes, ways, width: placeAcross(parts.flat()), height: Math.max(0, top - GAP_BETWEEN_PARTS) };
}

/** @type {(size: Size, column: number) => Slot} */
const slot = (size, column) => ({ ...size, column, x: 0, y: 0, left: [], right: [] });

/**
 * Puts each box right of all that lead to it, but for the edges that close a cycle.
 * @param {number} count
 * @param {Edge[]} edges
 */
function rank(count, edges) {
  const all = [...Array(count).keys()];
  const targets = all.map((box) => edges.filter(({ from }) => from === box).map(({ to }) => to));
  const seen = new Set();
  /** @type {number[]} */
  const order = [];
  /** @param {number} box */
  function visit(box) {
    if (seen.has(box)) return;
    seen.add(box);
    targets[box].forEach(visit);
    order.unshift(box);
  }
  all.filter((box) => !edges.some(({ to }) => to === box)).forEach(visit);
  all.forEach(visit);

  const ranks = all.map(() => 0);
  order.forEach((box, place) => {
    for (const target of targets[box]) {
      if (order.indexOf(target) > place) ranks[target] = Math.max(ranks[target], ranks[box] + 1);
    }
  });
  return ranks;
}

/**
 * @param {Slot} from
 * @param {Slot} to
 * @param {Size} label
 * @returns {Way}
 */
function connect(from, to, label) {
  const isBackward = to.column <= from.column;
  const [first, last] = isBackward ? [to, from] : [from, to];
  const slots = [first, slot(label, first.column + 1)];
  for (let column = first.column + 2; column < last.column; column++) slots.push(slot({ width: 0, height: 4 }, column));
  if (last !== first) slots.push(last);
  for (let index = 1; index < slots.length; index++) {
    slots[index - 1].right.push(slots[index]);
    slots[index].left.push(slots[index - 1]);
  }
  return { slots, isBackward };
}

/** @param {Slot[]} boxes */
function connectedParts(boxes) {
  /** @type {Set<Slot>[]} */
  const parts = [];
  for (const box of boxes) {
    if (parts.some((part) => part.has(box))) continue;
    const part = new Set([box]);
    for (const member of part) for (const next of [...member.right, ...member.left]) part.add(next);
    parts.push(part);
  }
  return parts.map((part) => [...part]);
}

/** @param {Slot[]} slots */
function columnsOf(slots) {
  /** @type {Slot[][]} */
  const columns = [];
  for (const member of slots) {
    columns[member.column] ??= [];
    columns[member.column].push(member);
  }
  return columns.filter(Boolean);
}

/**
 * Moves every slot towards its neighbours, back and forth, and gives the lower edge.
 * @param {Slot[]} part
 * @param {number} top
 */
function placeDown(part, top) {
  const columns = columnsOf(part);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns.toReversed()) align(column, "right");
    for (const column of columns) align(column, "left");
  }
  const shift = top - part.reduce((least, { y, height }) => Math.min(least, y - height / 2), Number.POSITIVE_INFINITY);
  for (const member of part) member.y += shift;
  return part.reduce((most, { y, height }) => Math.max(most, y + height / 2), top);
}

/**
 * Stacks the slots that would overlap, each stack around the middle of where its slots want to be.
 * @param {Slot[]} column
 * @param {"left" | "right"} side
 */
function align(column, side) {
  for (const member of column.filter((each) => each[side].length > 0)) {
    member.y = member[side].reduce((sum, { y }) => sum + y, 0) / member[side].length;
  }
  column.sort((one, other) => one.y - other.y);
  /** @type {{members: Slot[], top: number, height: number}[]} */
  const stacks = [];
  for (const member of column) {
    const stack = { members: [member], top: member.y - member.height / 2, height: member.height + GAP_Y };
    for (let above = stacks.at(-1); above && above.top + above.height > stack.top; above = stacks.at(-1)) {
      const share = stack.members.length / (above.members.length + stack.members.length);
      stack.top = above.top + (stack.top - above.height - above.top) * share;
      stack.height += above.height;
      stack.members = [...above.members, ...stack.members];
      stacks.pop();
    }
    stacks.push(stack);
  }
  for (let { members, top } of stacks) {
    for (const member of members) {
      member.y = top + member.height / 2;
      top += member.height + GAP_Y;
    }
  }
}

/**
 * Makes all slots of a column equally wide, and gives the right edge.
 * @param {Slot[]} slots
 */
function placeAcross(slots) {
  let x = 0;
  for (const column of columnsOf(slots)) {
    const width = Math.max(...column.map((member) => member.width));
    for (const member of column) Object.assign(member, { x, width });
    x += width + GAP_X;
  }
  return Math.max(0, x - GAP_X);
}
