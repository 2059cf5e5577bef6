// A layer's states and transitions, and their trees, with what is active lit.
import { make } from "./dom.js";

/**
 * @typedef {import("./api.js").Layer} Layer
 * @typedef {{from: number, to: number, label: string, inside: boolean}} Edge
 */

const WIDTH = 112;
const HEIGHT = 28;
const COLUMN = 240;
const ROW = 48;

/**
 * The any-state node comes after the states.
 * @param {Layer} layer
 * @returns {Edge[]}
 */
function edgesOf({ states, transitions }) {
  const edges = transitions.map(({ from, to, label }) => ({ from: from ?? states.length, to, label, inside: false }));
  states.forEach(({ parent }, to) => parent !== null && edges.push({ from: parent, to, label: "holds", inside: true }));
  return edges;
}

/**
 * Puts each node in the column of its distance from where the machine starts.
 * @param {Layer} layer
 * @param {Edge[]} edges
 */
function layOut({ states, initial }, edges) {
  let root = initial;
  for (let parent; (parent = states[root].parent) !== null; ) root = parent;
  /** @type {Map<number, number>} */
  const columns = new Map();
  /** @param {number} first */
  const spread = (first) => {
    const queue = columns.has(first) ? [] : [first];
    if (queue.length > 0) columns.set(first, 0);
    for (const node of queue) {
      for (const { from, to } of edges) {
        if (from !== node || columns.has(to)) continue;
        columns.set(to, (columns.get(node) ?? 0) + 1);
        queue.push(to);
      }
    }
  };
  spread(root);
  if (edges.some(({ from }) => from === states.length)) spread(states.length);
  states.forEach((_, index) => spread(index));

  /** @type {number[]} */
  const rows = [];
  return new Map(
    [...columns].map(([node, column]) => {
      rows[column] = (rows[column] ?? 0) + 1;
      return [node, { x: column * COLUMN + WIDTH / 2 + 4, y: rows[column] * ROW - HEIGHT / 2 }];
    }),
  );
}

/**
 * From the edge of one box to that of the other, bowed so that the way back does not cover it.
 * @param {{x: number, y: number}} a
 * @param {{x: number, y: number}} b
 */
function curve(a, b) {
  if (a === b) return `M${a.x - 12},${a.y - HEIGHT / 2} c-6,-22 30,-22 24,0`;
  const length = Math.hypot(b.x - a.x, b.y - a.y);
  // One that passes others in its column goes round them.
  const bow = a.x === b.x && length > ROW ? WIDTH + length / 5 : Math.min(6 + length / 12, 40);
  const via = { x: (a.x + b.x) / 2 + ((b.y - a.y) / length) * bow, y: (a.y + b.y) / 2 - ((b.x - a.x) / length) * bow };
  /** @param {{x: number, y: number}} centre */
  const rim = ({ x, y }) => {
    const share = Math.min(WIDTH / 2 / Math.abs(via.x - x), HEIGHT / 2 / Math.abs(via.y - y));
    return `${x + (via.x - x) * share},${y + (via.y - y) * share}`;
  };
  return `M${rim(a)} Q${via.x},${via.y} ${rim(b)}`;
}

/**
 * @param {import("./api.js").TreeNode} node
 * @returns {Element}
 */
function drawTree(node) {
  return make("li", { class: node.running ? "running" : "" }, make("span", {}, node.label), make("ul", {}, ...node.children.map(drawTree)));
}

/** @param {Layer} layer */
export function drawLayer(layer) {
  const { states } = layer;
  const edges = edgesOf(layer);
  const places = layOut(layer, edges);
  /** @param {number} node */
  const at = (node) => places.get(node) ?? { x: 0, y: 0 };
  const arrows = edges.map(({ from, to, label, inside }) => {
    const open = !inside && (states[from]?.active ?? true);
    return make("path", { class: `edge${inside ? " inside" : ""}${open ? " open" : ""}`, d: curve(at(from), at(to)) }, make("title", {}, label));
  });
  const nodes = [...places].map(([node, { x, y }]) => {
    const state = states[node];
    const look = !state ? "any" : `${state.initial !== node ? "parent" : ""} ${state.active ? "active" : ""}`;
    return make(
      "g",
      { class: look },
      make("title", {}, state?.path ?? "any state"),
      make("rect", { x: x - WIDTH / 2, y: y - HEIGHT / 2, width: WIDTH, height: HEIGHT, rx: 6 }),
      make("text", { x, y }, (state?.name ?? "any state").slice(0, 15)),
    );
  });
  const all = [...places.values()];
  const size = { width: Math.max(...all.map(({ x }) => x)) + WIDTH + 16, height: Math.max(...all.map(({ y }) => y)) + HEIGHT + 8 };
  const tip = make("marker", { id: "tip", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" }, make("path", { d: "M0,0 6,3 0,6z" }));
  const trees = states.flatMap(({ active, tree }) => (active && tree ? [make("ul", { class: "tree" }, drawTree(tree))] : []));
  return make("div", {}, make("h3", {}, layer.name), make("div", { class: "graph" }, make("svg", size, tip, ...arrows, ...nodes)), ...trees);
}
