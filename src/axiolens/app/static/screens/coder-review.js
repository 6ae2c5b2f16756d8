// One coder's codes as a list, to jump to a text, or to move or clear some.
import { address, go, showAgain } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { field, tick } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty, problems } from "../lib/states.js";
import { pager } from "../parts/pager.js";
import { coderHead, noSuchCoder } from "./coder-frame.js";

export async function review(context) {
  const { route, query } = context, coder = query.get("coder");
  const overview = await ask(`${route}/coding`), own = overview.coders?.find(({ name }) => name === coder);
  if (!own) return noSuchCoder(route);
  const found = await ask(`${route}/codes`, { query: { coder, page: query.get("page") ?? 1 } });
  const problem = problems(), chosen = new Set(), boxes = new Map();

  function choose(ids, on) {
    for (const id of ids) chosen[on ? "add" : "delete"](id);
    for (const [id, box] of boxes) box.checked = chosen.has(id);
  }

  function change(title, content, verb, more = () => ({})) {
    if (!chosen.size) throw new Error("First tick the codes.");
    confirmThen({ title: `${title} ${counted(chosen.size, "code")}?`, verb, content: [content, h("p.hint", "You can take this back in the history.")] },
      () => ask(`${route}/codes`, { json: { coder, texts: [...chosen], ...more() } }).then(showAgain));
  }

  function move() {
    const to = h("input", { id: "to-coder", dir: "auto", required: true, maxlength: 40, list: "coders", autocomplete: "off" });
    const known = h("datalist", { id: "coders" }, overview.coders.filter((other) => other !== own).map(({ name }) => h("option", name)));
    change("Move", [field("To the coder", to, "A new name adds that coder."), known], "Move them", () => ({ to: to.value }));
  }

  function row({ id, position, text, code }) {
    const label = position ? `Text ${position}` : "Chosen text";
    if (code) boxes.set(id, h("input", { type: "checkbox", "aria-label": label, onchange: ({ target }) => choose([id], target.checked) }));
    return h("li", boxes.get(id) ?? h("span"),
      position ? h("a", { href: address(`${route}/code`, { coder, at: position }) }, label) : h("span", label),
      h("div", h("p", { dir: "auto" }, text), code ? h("strong", code) : h("span.badge.scoring", "Not coded")));
  }

  const button = (label, work) => h("button", { type: "button", onclick: problem.handler(work) }, label);
  const waits = overview.draw && own.next <= overview.draw.size;
  return h("div.narrow",
    coderHead(context, coder,
      waits && h("a.button.primary", { href: address(`${route}/code`, { coder }) }, "Go on coding"),
      h("a.button", { href: `#/${route}/coding` }, "Done")),
    !found.texts.length ? empty("There are no codes here.") : h("section.card",
      h("div.card-head", tick("all", `All ${counted(found.all.length, "code")}`, false, (on) => choose(found.all, on)),
        h("div.actions", button("Move to another coder", move),
          button("Clear", () => change("Clear", h("p", "These texts then wait to be coded again."), "Clear them")),
          button("Sheet", () => download(`${coder}.xlsx`, `${route}/sheet`, { query: { kind: "coder", coder } })))),
      problem, h("ul.listed.codes", found.texts.map(row)),
      pager(found, (page) => go(address(`${route}/review`, { coder, page })))));
}
