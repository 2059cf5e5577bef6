// Players' words only ever reach the page through these, as text nodes.

export function byId<Type extends HTMLElement = HTMLElement>(id: string): Type {
  return document.getElementById(id) as Type;
}

export const field = byId<HTMLInputElement>;

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<Omit<HTMLElementTagNameMap[Tag], 'innerHTML' | 'outerHTML'>> = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

const shown = new WeakMap<Element, string>();

/** Makes the element's children anew, unless they were last made from the same data. */
export function fill<Data>(element: Element, data: Data, children: (data: Data) => (Node | string)[]): void {
  const key = JSON.stringify(data);
  if (shown.get(element) === key) return;
  shown.set(element, key);
  element.replaceChildren(...children(data));
}

export function showScreen(screen: 'lobby' | 'joining' | 'game'): void {
  document.body.dataset.screen = screen;
}
