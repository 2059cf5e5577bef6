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
function button(label, act) {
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
 * A row is known by its hint or, without one, by its cells. While the same rows are shown they are
 * changed in place.
 * @typedef {{cells: (string | number)[], buttons?: Record<string, () => void>, choose?: () => void, chosen?: boolean, hint?: string}} Row
 * @param {string} id
 * @param {string[]} headings
 * @param {Row[]} rows
 */
export function showTable(id, headings, rows) {
  const table = byId(id);
  /** @param {Row} row */
  const build = (row) => {
    const line = make("tr", { title: row.hint ?? "" }, ...row.cells.map(() => make("td")));
    if (row.buttons) line.append(make("td", {}, ...Object.entries(row.buttons).map(([label, act]) => button(label, act))));
    return line;
  };
  show(table, rows.map((row) => row.hint ?? row.cells), () => [make("tr", {}, ...headings.map((text) => make("th", {}, text))), ...rows.map(build)]);
  rows.forEach((row, index) => {
    const line = /** @type {HTMLElement} */ (table.children[index + 1]);
    line.classList.toggle("chosen", row.chosen ?? false);
    line.onclick = row.choose ?? null;
    row.cells.map(String).forEach((text, column) => {
      if (line.children[column].textContent !== text) line.children[column].textContent = text;
    });
  });
}
