// Schwartz's circle: a wedge for each value, inside the ring of the groups that they belong to.
import { h, svg } from "../lib/dom.js";
import { score } from "../lib/format.js";

const HUB = 28, RIM = 232, RING = 238, TITLES = 256;

const point = (turn, radius) =>
  `${radius * Math.sin(2 * Math.PI * turn)} ${-radius * Math.cos(2 * Math.PI * turn)}`;
const arc = (from, to, radius) =>
  `${point(from, radius)} A ${radius} ${radius} 0 0 ${+(to > from)} ${point(to, radius)}`;
const wedge = (from, to, radius) => `M ${arc(from, to, radius)} L ${arc(to, from, HUB)} Z`;

function slice(value, from, to) {
  const degrees = 180 * (from + to), left = degrees > 180;
  return svg("g", { class: `family-${value.family}${value.found ? " found" : ""}` },
    svg("title", `${value.name}: ${score(value.score)}`),
    svg("path", { class: "ground", d: wedge(from, to, RIM) }),
    svg("path", { class: "wedge", d: wedge(from, to, HUB + value.score * (RIM - HUB)) }),
    svg("text", {
      x: (left ? -1 : 1) * (RIM - 6),
      "text-anchor": left ? "start" : "end",
      transform: `rotate(${degrees + (left ? 90 : -90)})`,
    }, value.name));
}

export function circle(values, groups) {
  const names = values.map(({ name }) => name), step = 1 / names.length;
  // A value on the border of two groups gives half of its arc to each.
  const share = (name) => 1 / groups.filter(({ members }) => members.includes(name)).length;
  function ring({ name, members }, i) {
    const [first, last] = [members[0], members.at(-1)];
    const from = (names.indexOf(first) + 1 - share(first)) * step, to = (names.indexOf(last) + share(last)) * step;
    const below = Math.abs(from + to - 1) < 0.5;
    return [
      svg("path", { class: `ring family-${i}`, d: `M ${arc(from, to, RING)}` }),
      svg("path", { id: `group-${i}`, d: `M ${below ? arc(to, from, TITLES) : arc(from, to, TITLES)}`, fill: "none" }),
      svg("text", { class: "group" }, svg("textPath", { href: `#group-${i}`, startOffset: "50%" }, name)),
    ];
  }
  return h("details", h("summary", "All values on Schwartz's circle"), h("figure.circle",
    svg("svg", { viewBox: "-270 -270 540 540", role: "img", "aria-label": "The scores on Schwartz's circle" },
      values.map((value, i) => slice(value, i * step, (i + 1) * step)), groups.map(ring)),
    h("figcaption.hint", "The longer a wedge, the higher its score. Neighbours go together, and opposite values pull against each other.")));
}
