// Every change of the codes, the newest first. Taking one back is a change too.
import { address, go } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty, problems } from "../lib/states.js";
import { pager } from "../parts/pager.js";

export async function history({ route, query }) {
  const list = h("div"), said = h("p.done", { role: "status" });

  function row({ number, time, said: what, text, before, after, undone }) {
    const problem = problems(), when = new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
    const undo = problem.handler(async () => {
      const { kept } = await ask(`${route}/undo`, { json: { change: number } });
      said.textContent = `Taken back: ${what}.${kept ? ` Left as they are, since they have changed again: ${counted(kept, "code")}.` : ""}`;
      await draw();
    });
    return h("li",
      h("div", h("strong", h("bdi", what)), " ", h("time.hint", { datetime: time }, when),
        text && [h("p", { dir: "auto" }, text), h("p.hint", `Before: ${before}. After: ${after}.`)], problem),
      undone ? h("span.badge", "Taken back") : h("button.small", { type: "button", "aria-label": `Take back: ${what}`, onclick: undo }, "Take back"));
  }

  async function draw() {
    const found = await ask(`${route}/history`, { query: { page: query.get("page") ?? 1 } });
    put(list, found.changes.length ? h("ul.listed.changes", found.changes.map(row)) : empty("Nothing has been coded yet."),
      pager(found, (page) => go(address(`${route}/history`, { page }))));
  }

  await draw();
  return h("section.card.narrow",
    h("div.card-head", h("h2", "History of the codes"), h("a.button", { href: `#/${route}/coding` }, "Back to coding")), said, list);
}
