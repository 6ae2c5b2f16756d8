// A table of the report's: a title, a header, and rows whose first cell is their heading.
import { h } from "../lib/dom.js";

export const TABLE_KINDS = { xlsx: "Excel", csv: "CSV", sav: "SPSS" };
const content = ({ text, note, strong }) => [strong ? h("strong", text) : text, note && h("small", note)];

export const scrolling = (title, table) =>
  h("div.scroll", { tabindex: 0, role: "group", "aria-label": title }, table);

export function figuresTable({ title, header, rows, note }, open = false) {
  const table = h("table.figures",
    h("thead", h("tr", header.map((heading) => h(heading ? "th" : "td", heading && { scope: "col" }, heading)))),
    h("tbody", rows.map(([first, ...cells]) =>
      h("tr", h("th", { scope: "row" }, content(first)), cells.map((cell) => h("td", content(cell)))))));
  return h("details", { open }, h("summary", title), scrolling(title, table), note && h("p.hint", note));
}
