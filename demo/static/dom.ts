// Everything on the page is built from these, so that no text is ever read as markup.

export type Child = Node | string | false | undefined;

export const present = (children: Child[]) =>
  children.filter((child) => child !== false && child !== undefined);

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  if (className) {
    node.className = className;
  }
  node.append(...present(children));
  return node;
}

export function button(onClick: () => void, ...children: Child[]): HTMLButtonElement {
  const node = element("button", "", ...children);
  node.type = "button";
  node.addEventListener("click", onClick);
  return node;
}

/** An element of index.html. */
export function byId<Kind extends HTMLElement = HTMLElement>(id: string): Kind {
  return document.getElementById(id) as Kind;
}
