// Builds the page's elements. Whatever is given as a child becomes text, and never markup.

const SVG_TAGS = new Set(["svg", "g", "rect", "text", "path", "polyline", "marker", "title"]);

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {...(Node | string)} children
 * @returns {Element}
 */
export function make(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} act
 */
export function button(label, act) {
  const element = make("button", {}, label);
  element.addEventListener("click", (event) => {
    event.stopPropagation();
    act();
  });
  return element;
}

/** @type {WeakMap<Element, string>} */
const shown = new WeakMap();

/**
 * Gives an element new children, but only if `facts` have changed, so that a click or a selection
 * in it is not cut short.
 * @param {Element} element
 * @param {unknown} facts
 * @param {() => Element[]} build
 */
export function show(element, facts, build) {
  const key = JSON.stringify(facts);
  if (shown.get(element) !== key) element.replaceChildren(...build());
  shown.set(element, key);
}

/**
 * @typedef {{cells: (string | number)[], buttons?: Record<string, () => void>, choose?: () => void, chosen?: boolean, hint?: string}} Row
 * @param {string} id
 * @param {string[]} headings
 * @param {Row[]} rows
 */
export function showTable(id, headings, rows) {
  /** @param {Row} row */
  const build = (row) => {
    const line = make("tr", { class: row.chosen ? "chosen" : "", title: row.hint ?? "" }, ...row.cells.map((cell) => make("td", {}, String(cell))));
    if (row.buttons) line.append(make("td", {}, ...Object.entries(row.buttons).map(([label, act]) => button(label, act))));
    if (row.choose) line.addEventListener("click", row.choose);
    return line;
  };
  show(byId(id), rows, () => [make("tr", {}, ...headings.map((text) => make("th", {}, text))), ...rows.map(build)]);
}
