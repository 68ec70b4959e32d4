/** Text goes in as text: nothing in this script parses markup. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** The JSON that the page holds directly inside an element. */
export function dataIn<Data>(parent: Element): Data {
  return JSON.parse(parent.querySelector(":scope > script")?.textContent ?? "null");
}

/** A colour of the current theme; see page.css. */
export function themeColour(name: string): string {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
}
