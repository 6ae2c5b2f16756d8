// One coder, one text at a time. The screen moves on only when the server has saved the code.
import { address, note } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { whole } from "../lib/format.js";
import { tabMemory } from "../lib/memory.js";
import { empty, problems } from "../lib/states.js";
import { openCodebook, toCode } from "../parts/codebook.js";
import { marksForm } from "./coder-marks.js";

const MOST_UNDOS = 200;
const differ = (a, b) => JSON.stringify(a) !== JSON.stringify(b);

export async function coder({ route, query, signal }) {
  const overview = await ask(`${route}/coding`), name = query.get("coder");
  const own = overview.coders?.find((coder) => coder.name === name);
  const back = h("a.button", { href: `#/${route}/coding` }, "Stop for now");
  if (!own) return [h("h1", "Coding"), empty("This study has no such coder.", h("a", { href: back.href }, "See who codes"))];

  const { size } = overview.draw, memory = JSON.stringify([route, name, overview.draw.seed, overview.draw.by, overview.draw.level]);
  const kept = (own.coded > 0 && tabMemory.get(memory)) || { undos: [], draft: tabMemory.get(memory)?.draft };
  const problem = problems(), said = h("p.done", { role: "status" }), text = h("div"), help = h("div.help");
  const place = h("h2", { tabindex: -1, "aria-live": "polite" }), bar = h("progress", { max: size, "aria-label": "Texts coded" });
  const marks = marksForm(overview.codebook, help, () => {
    kept.draft = { position: shown.position, values: marks.values() };
    tabMemory.set(memory, kept);
  });
  let shown, busy = false;

  async function show(position) {
    const finished = position > size;
    shown = finished ? { position, values: null } : await ask(`${route}/code`, { query: { coder: name, position } });
    if (signal.aborted) return;
    note(address(`${route}/code`, { coder: name, at: position }), { replace: true });
    place.textContent = finished ? "All texts are coded" : `Text ${whole(position)} of ${whole(size)}`;
    put(text, finished ? empty("Thank you. Every code is saved.", h("a", { href: back.href }, "See the agreement")) : toCode(shown));
    marks.show(kept.draft?.position === position ? kept.draft.values : shown.values);
    marks.hidden = buttons.next.hidden = finished;
    bar.value = own.coded;
    buttons.back.ariaDisabled = String(position === 1);
    buttons.undo.ariaDisabled = String(!kept.undos.length);
    place.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  async function save(position, values) {
    Object.assign(own, await ask(`${route}/code`, { json: { coder: name, position, values } }));
    if (kept.draft?.position === position) kept.draft = null;
  }

  async function saveShown() {
    const values = marks.values();
    if (values === null) throw new Error("Mark a value, or “No value”. A text cannot be skipped.");
    if (!differ(values, shown.values)) return;
    await save(shown.position, values);
    kept.undos = [...kept.undos, { position: shown.position, values: shown.values }].slice(-MOST_UNDOS);
    shown.values = values;
    said.textContent = `Text ${whole(shown.position)} is saved.`;
  }

  const moves = {
    async next() {
      if (shown.position > size) return;
      await saveShown();
      await show(shown.position + 1);
    },
    async back() {
      if (shown.position === 1) return;
      if (shown.values !== null) await saveShown();
      await show(shown.position - 1);
    },
    async undo() {
      if (!kept.undos.length) return;
      const { position, values } = kept.undos.at(-1);
      await save(position, values);
      kept.undos.pop();
      said.textContent = `The last code of text ${whole(position)} is taken back.`;
      await show(position);
    },
  };

  async function move(name) {
    if (busy) return;
    busy = marks.inert = true;
    said.textContent = "";
    await problem.attempt(moves[name]);
    tabMemory.set(memory, kept);
    busy = marks.inert = false;
  }

  function onkeydown(event) {
    if (document.querySelector("dialog[open]") || event.altKey) return;
    const { key, target } = event, command = event.ctrlKey || event.metaKey;
    const name = command ? key === "z" && "undo"
      : key === "Enter" ? !target.closest("a, button") && "next" : { ArrowLeft: "back", ArrowRight: "next" }[key];
    if (name) {
      if (!event.repeat) move(name);
    } else if (command || busy) return;
    else if (key === "?") openCodebook(overview);
    else if (marks.hidden || event.repeat || !marks.press(key)) return;
    else place.focus({ preventScroll: true }); // so that Enter does not press the button that was last used
    event.preventDefault();
  }

  const button = (style, label, key, onclick) => h(style, { type: "button", onclick }, label, h("kbd", { "aria-hidden": "true" }, key));
  const buttons = {
    back: button("button", "Back", "←", () => move("back")),
    undo: button("button", "Undo", "Ctrl Z", () => move("undo")),
    book: button("button", "Codebook", "?", () => openCodebook(overview)),
    next: button("button.primary", "Save and go on", "Enter", () => move("next")),
  };
  await show(Math.max(1, Math.min(Math.trunc(Number(query.get("at"))) || own.next, own.next)));
  addEventListener("keydown", onkeydown, { signal });
  return [
    h("div.study-head", h("h1", "Coding as ", h("bdi", name)), back),
    h("div.coder",
      h("section.card", place, bar, text, help),
      marks,
      h("div.moves", problem, said, h("div.actions", Object.values(buttons)))),
  ];
}
