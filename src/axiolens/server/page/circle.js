// Schwartz's circle: a wedge for each value, inside the ring of the groups that they belong to.
const COLOURS = ["#e69f00", "#cc79a7", "#56b4e9", "#009e73"];
const HUB = 28, RIM = 232, RING = 238, TITLES = 256;

const point = (turn, radius) =>
  `${radius * Math.sin(2 * Math.PI * turn)} ${-radius * Math.cos(2 * Math.PI * turn)}`;
const arc = (from, to, radius) =>
  `${point(from, radius)} A ${radius} ${radius} 0 0 ${+(to > from)} ${point(to, radius)}`;
const wedge = (from, to, radius) => `M ${arc(from, to, radius)} L ${arc(to, from, HUB)} Z`;

function add(parent, tag, attributes, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

export function drawCircle(svg, groups, result) {
  svg.replaceChildren();
  const names = Object.keys(result.scores), step = 1 / names.length;
  names.forEach((name, i) => {
    const [from, to, score] = [i * step, (i + 1) * step, result.scores[name]];
    const found = result.values.includes(name);
    const fill = COLOURS[groups.findIndex((group) => group.members.includes(name))];
    const part = add(svg, "g", {});
    add(part, "title", {}, `${name}: ${score.toFixed(2)}`);
    add(part, "path", { d: wedge(from, to, RIM), fill, opacity: 0.1, stroke: "white", "stroke-width": 2 });
    add(part, "path", { d: wedge(from, to, HUB + score * (RIM - HUB)), fill, opacity: found ? 0.8 : 0.35 });
    const degrees = 180 * (from + to), left = degrees > 180;
    add(part, "text", {
      class: found ? "found" : "",
      x: (left ? -1 : 1) * (RIM - 6),
      "text-anchor": left ? "start" : "end",
      transform: `rotate(${degrees + (left ? 90 : -90)})`,
    }, name);
  });
  groups.forEach((group, i) => {
    // A value on the border of two groups gives half of its arc to each.
    const share = (name) => 1 / groups.filter((other) => other.members.includes(name)).length;
    const [first, last] = [group.members[0], group.members.at(-1)];
    const from = (names.indexOf(first) + 1 - share(first)) * step;
    const to = (names.indexOf(last) + share(last)) * step;
    add(svg, "path", { d: `M ${arc(from, to, RING)}`, fill: "none", stroke: COLOURS[i], "stroke-width": 6 });
    const below = Math.abs(from + to - 1) < 0.5;
    add(svg, "path", { id: `group-${i}`, d: `M ${below ? arc(to, from, TITLES) : arc(from, to, TITLES)}`, fill: "none" });
    add(add(svg, "text", { class: "group" }), "textPath", { href: `#group-${i}`, startOffset: "50%" }, group.name);
  });
}
