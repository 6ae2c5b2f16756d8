// A chart from the server, whose rows and marks lead to texts.
// It is one stop for the Tab key, and the arrow keys move within it.
import { h } from "../lib/dom.js";

const STEPS = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 };

export function linkedChart(source, toTexts) {
  const chart = document.adoptNode(new DOMParser().parseFromString(source, "image/svg+xml").documentElement);
  const links = [...chart.querySelectorAll("a")];
  for (const [i, link] of links.entries()) {
    link.setAttribute("href", toTexts(Object.fromEntries(new URLSearchParams(link.getAttribute("href")))));
    link.setAttribute("aria-label", link.textContent);
    link.tabIndex = i ? -1 : 0;
  }
  function onkeydown(event) {
    const next = links[links.indexOf(event.target) + STEPS[event.key]];
    if (!next) return;
    event.preventDefault();
    [event.target.tabIndex, next.tabIndex] = [-1, 0];
    next.focus();
  }
  return h("div.chart", { onkeydown }, chart);
}
