// Everything the widget shows is built here as nodes, so no text is ever read as HTML.

export type Child = Node | string | false | undefined;
type Attributes = Record<string, string | boolean | undefined>;

/** An element. An attribute that is `false` or undefined is left out, and so is such a child. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) {
      node.setAttribute(name, value === true ? "" : value);
    }
  }
  return appendAll(node, children);
}

/** Unlike spreading into `append`, this takes any number of children. */
export function appendAll<Parent extends ParentNode>(parent: Parent, children: Child[]): Parent {
  for (const child of children) {
    if (child) {
      parent.append(child);
    }
  }
  return parent;
}

export function button(
  attributes: Attributes,
  onPress: (event: MouseEvent) => void,
  ...children: Child[]
): HTMLButtonElement {
  const node = element("button", { type: "button", ...attributes }, ...children);
  node.addEventListener("click", onPress);
  return node;
}

/** A click handler that ignores the second click of a double click. */
export function singleClick(action: () => void): (event: MouseEvent) => void {
  return ({ detail }) => detail > 1 || action();
}

/** Names a button that shows only an icon. */
export function nameButton(node: HTMLElement, name: string): void {
  node.setAttribute("aria-label", name);
  node.title = name;
}

const ICONS = {
  alert: "M12 8v5m0 3.5v.01M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18",
  chat: "M7 4h10a4 4 0 0 1 4 4v5a4 4 0 0 1-4 4h-5l-5 4v-4a4 4 0 0 1-4-4V8a4 4 0 0 1 4-4M8 9h8m-8 3.5h5",
  check: "m5 12.5 4.5 4.5L19 7.5",
  clock: "M12 7.5V12l3 2M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18",
  close: "m6 6 12 12M18 6 6 18",
  plus: "M12 5v14M5 12h14",
  refused: "m5.7 5.7 12.6 12.6M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18",
  restart: "M4 4v5h5M4.5 9A8 8 0 1 1 4 13",
  send: "M12 19V5m-6 6 6-6 6 6",
  shield: "M12 3 5 6v5c0 4.5 2.8 8.2 7 10 4.2-1.8 7-5.5 7-10V6zm-3 9 2 2 4-4",
  spinner: "M12 3a9 9 0 1 0 9 9",
  stop: "M8 8h8v8H8z",
};

export type IconName = keyof typeof ICONS;

export function icon(name: IconName): SVGElement {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", `icon icon-${name}`);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

const sheets = new Map<string, CSSStyleSheet>();

/** Constructed stylesheets need no `style-src` permission, and every element shares them. */
export function adoptStyles(root: ShadowRoot, ...sources: string[]): void {
  for (const source of sources) {
    let sheet = sheets.get(source);
    if (!sheet) {
      sheet = new CSSStyleSheet();
      sheet.replaceSync(source);
      sheets.set(source, sheet);
    }
    if (!root.adoptedStyleSheets.includes(sheet)) {
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    }
  }
}

/** Keeps typing from firing the page's shortcuts: their handlers cannot see that it is in an input. */
export function containTyping(root: ShadowRoot): void {
  for (const type of ["keydown", "keypress", "keyup"]) {
    root.addEventListener(type, (event) => {
      const { key, ctrlKey, metaKey } = event as KeyboardEvent;
      // Autofill sends events with no key.
      if (key?.length === 1 && !ctrlKey && !metaKey) {
        event.stopPropagation();
      }
    });
  }
}

/** HTMLElement, or a stand-in that lets the classes be declared during server-side rendering. */
export const BaseElement: typeof HTMLElement = globalThis.HTMLElement ?? class {};

/** A property set before the element was defined hides the class's accessor; this hands it over. */
export function adoptEarlyProperties(host: HTMLElement, names: string[]): void {
  for (const name of names.filter((candidate) => Object.hasOwn(host, candidate))) {
    const value = Reflect.get(host, name);
    Reflect.deleteProperty(host, name);
    Reflect.set(host, name, value);
  }
}
