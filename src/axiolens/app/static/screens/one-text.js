// One text. Any change to the inputs takes the result away, so it always belongs to them.
import { ask } from "../lib/api.js";
import { field, select, tick } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { tabMemory } from "../lib/memory.js";
import { empty, load } from "../lib/states.js";
import { reading } from "../parts/reading.js";

const FIRST = { text: "We owe our children a living planet.", argues: false, stance: "in favor of", conclusion: "" };
const STANCES = [["in favor of", "In favour of"], ["against", "Against"]];

export function oneText({ signal }) {
  const typed = tabMemory.get("text") ?? { ...FIRST }, result = h("div");
  const text = h("textarea", { id: "text", rows: 5, dir: "auto", oninput: () => change({ text: text.value }) }, typed.text);
  const conclusion = h("input", { id: "conclusion", dir: "auto", maxlength: 800, value: typed.conclusion,
    placeholder: "We should tax air travel", oninput: () => change({ conclusion: conclusion.value }) });
  const context = h("div.pair", { hidden: !typed.argues },
    field("Stance", select("stance", STANCES, typed.stance, (stance) => change({ stance }))),
    field("Conclusion", conclusion));

  function change(fields) {
    tabMemory.set("text", Object.assign(typed, { read: false }, fields));
    context.hidden = !typed.argues;
    load(result, signal, typed.read ? find : waiting, { what: "Reading" });
  }

  const waiting = () => empty("The values will appear here.", h("p", "Type or paste a text of any length, and choose “Find values”."));

  async function find() {
    const refusal = (message) => h("p.problem", { role: "alert" }, message);
    if (!typed.text.trim()) return refusal("Type or paste a text first.");
    if (typed.argues && !typed.conclusion.trim()) {
      return refusal("A stance needs a conclusion. Type what the text argues about, or untick the box.");
    }
    const json = { text: typed.text, ...(typed.argues && { stance: typed.stance, conclusion: typed.conclusion }) };
    const read = await ask("text", { json, signal });
    return read.unscored ? refusal(read.unscored) : h("section.card", h("h2", "Values"), reading(read, { circle: true }));
  }

  function onkeydown(event) {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) onsubmit(event);
  }

  function onsubmit(event) {
    event.preventDefault();
    change({ read: true });
  }

  change({ read: typed.read });
  return [
    h("h1", "One text"),
    h("div.stack",
      h("form.card", { onsubmit, onkeydown }, field("Text", text),
        tick("argues", "It argues for or against something", typed.argues, (argues) => change({ argues })),
        context, h("button.primary", "Find values")),
      result),
  ];
}
