// From one page of a long list to the next.
import { h } from "../lib/dom.js";
import { whole } from "../lib/format.js";

export function pager({ page, pages }, onturn) {
  const turn = (label, to) => h("button", { type: "button", disabled: to < 1 || to > pages, onclick: () => onturn(to) }, label);
  return pages > 1 && h("nav.pager", { "aria-label": "Pages" },
    turn("Previous", page - 1), h("span", `Page ${whole(page)} of ${whole(pages)}`), turn("Next", page + 1));
}
