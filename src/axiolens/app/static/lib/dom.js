// Making elements. A string only ever becomes a text node, so users' text stays text.
function fill(element, parts) {
  for (const part of parts.flat(Infinity)) {
    if (part === null || part === undefined || part === false || part === "") continue;
    if (typeof part !== "object" || part instanceof Node) element.append(part);
    else for (const [name, value] of Object.entries(part)) assign(element, name, value);
  }
  return element;
}

function assign(element, name, value) {
  if (value === null || value === undefined || value === false) return;
  if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
  else if (name.startsWith("--")) element.style.setProperty(name, value);
  else element.setAttribute(name, value === true ? "" : value);
}

// h("a.quiet", { href }, "text"): a tag with its classes, then attributes and children.
export function h(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = fill(document.createElement(tag), parts);
  if (classes.length) element.classList.add(...classes);
  return element;
}

export const svg = (tag, ...parts) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), parts);

// Replaces the children. What comes back with the same id keeps the keyboard's focus, or stays unfolded.
export function put(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement.id;
  const unfolded = [...element.querySelectorAll("details[id][open]")].map(({ id }) => id);
  element.replaceChildren();
  fill(element, children);
  for (const fold of element.querySelectorAll("details[id]")) fold.open ||= unfolded.includes(fold.id);
  if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  return element;
}

// A text with <mark> around each [start, end]. The server counts code points.
export function marked(text, spans, attributes = () => ({})) {
  const characters = Array.from(text), parts = [];
  let at = 0;
  for (const span of [...spans].sort((a, b) => a[0] - b[0])) {
    if (span[0] < at) continue;
    const inside = characters.slice(span[0], span[1]).join("");
    parts.push(characters.slice(at, span[0]).join(""), h("mark", attributes(span), inside));
    at = span[1];
  }
  return [...parts, characters.slice(at).join("")];
}
