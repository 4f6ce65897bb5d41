// Building the page. Strings only ever become text nodes, so nothing from an alert or a model is markup.

/** Empty and false children are left out. */
export type Child = Node | string | number | boolean | null | undefined | Child[];
export type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => unknown)>;

function flatten(child: Child): (Node | string)[] {
  if (Array.isArray(child)) return child.flatMap(flatten);
  return child instanceof Node ? [child] : child || child === 0 ? [String(child)] : [];
}

function fill<T extends Element>(element: T, attributes: Attributes, children: Child[]): T {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (value || value === 0) element.setAttribute(name, value === true ? "" : String(value));
  }
  element.append(...flatten(children));
  return element;
}

const isAttributes = (value: Attributes | Child): value is Attributes => value?.constructor === Object;

/** `h("a.row", {href}, ...children)`. The attributes are optional. */
export function h(selector: string, first?: Attributes | Child, ...rest: Child[]): HTMLElement {
  const [tag, ...classes] = selector.split(".");
  const [attributes, children] = isAttributes(first) ? [first, rest] : [{}, [first, rest]];
  return fill(document.createElement(tag!), { class: classes.join(" ").trim(), ...attributes }, children);
}

export function svg(tag: string, attributes: Attributes, ...children: Child[]): SVGElement {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** The input or text area with this id, if it is on the page. */
export const findField = (id: string) =>
  document.getElementById(id) as HTMLInputElement | HTMLTextAreaElement | null;

function morph(old: ChildNode, next: ChildNode): ChildNode {
  if (!(old instanceof Element && next instanceof Element)) {
    return old.nodeValue === next.nodeValue ? old : next;
  }
  // A text area's content is what it shows while it has no draft.
  if (old.matches("textarea:not(:focus)") && old.textContent !== next.textContent) {
    old.textContent = next.textContent;
  }
  if (old.matches("input, textarea")) return old;
  for (const name of new Set([...old.getAttributeNames(), ...next.getAttributeNames()])) {
    const value = next.getAttribute(name);
    if (name === "open" || name === "aria-busy" || old.getAttribute(name) === value) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  if (old instanceof HTMLElement && next instanceof HTMLElement) old.onclick = next.onclick;
  swap(old, [...next.childNodes]);
  return old;
}

/**
 * Gives an element new children, reusing the old ones with the same tag and id. So what is typed, opened,
 * selected and scrolled outlives a live update.
 */
export function swap(parent: Element, ...children: Child[]): void {
  const key = (node: Node) => `${node.nodeName}#${node instanceof Element ? node.id : ""}`;
  const unused = new Map<string, ChildNode[]>();
  for (const old of parent.childNodes) unused.get(key(old))?.push(old) ?? unused.set(key(old), [old]);
  const nodes = [...h("div", children).childNodes].map((next) => {
    const old = unused.get(key(next))?.shift();
    return old ? morph(old, next) : next;
  });
  for (const old of [...parent.childNodes]) if (!nodes.includes(old)) old.remove();
  nodes.forEach((node, at) =>
    parent.childNodes[at] === node || parent.insertBefore(node, parent.childNodes[at] ?? null)
  );
}
