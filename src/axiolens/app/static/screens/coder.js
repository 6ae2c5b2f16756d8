// One coder, one text at a time. The screen moves on only when the server has saved the code.
import { address, go, note } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { whole } from "../lib/format.js";
import { tabMemory } from "../lib/memory.js";
import { empty, problems } from "../lib/states.js";
import { openCodebook, toCode } from "../parts/codebook.js";
import { coderHead, noSuchCoder, setCoding } from "./coder-frame.js";
import { marksForm } from "./coder-marks.js";

const spelt = (marks) => marks && JSON.stringify(Object.entries(marks).sort());
const ARROWS = { ArrowLeft: "back", ArrowRight: "next" };

export async function coder(context) {
  const { route, query, signal } = context;
  const overview = await ask(`${route}/coding`), name = query.get("coder");
  const own = overview.draw && overview.coders.find((coder) => coder.name === name);
  if (!own) return noSuchCoder(route);
  setCoding(route, name);

  const { size } = overview.draw, memory = JSON.stringify([route, name, overview.basis]);
  const problem = problems(), said = h("p.done", { role: "status" }), unsaved = h("p.hint");
  const text = h("div"), help = h("div.help");
  const place = h("h2", { tabindex: -1, "aria-live": "polite" }), bar = h("progress", { max: size, "aria-label": "Texts coded" });
  const marks = marksForm(overview, help, () => {
    tabMemory.set(memory, { id: shown.id, seen: shown.marks, marks: marks.marks() });
    showState();
  });
  const isChanged = () => shown.position <= size && spelt(marks.marks()) !== spelt(shown.marks);
  let shown, busy = false, typedAhead = [];

  function showState() {
    unsaved.textContent = isChanged() ? "Not saved yet." : "";
    if (isChanged()) said.textContent = "";
    bar.value = own.coded;
    buttons.back.ariaDisabled = String(shown.position === 1);
    buttons.undo.ariaDisabled = String(!own.undo);
  }

  async function show(position) {
    const finished = position > size;
    if (finished && own.next <= size) return show(own.next);
    shown = finished ? { position, marks: null } : await ask(`${route}/code`, { query: { coder: name, position } });
    if (signal.aborted) return;
    note(address(`${route}/code`, { coder: name, at: position }), { replace: true });
    place.textContent = finished ? "All texts are coded" : `Text ${whole(position)} of ${whole(size)}`;
    put(text, finished ? empty("Thank you. Every code is saved.", h("a", { href: `#/${route}/coding` }, "See the agreement"))
      : [toCode(shown), shown.unasked.length > 0 && h("p.warning", `New since you coded this text: ${shown.unasked.join("; ")}.`)]);
    const draft = tabMemory.get(memory);
    marks.show(draft && draft.id === shown.id && spelt(draft.seen) === spelt(shown.marks) ? draft.marks : shown.marks);
    marks.hidden = buttons.next.hidden = finished;
    showState();
    place.focus({ preventScroll: true });
    scrollTo(0, 0);
  }

  async function save() {
    const ticked = marks.finished();
    if (!isChanged() && !shown.unasked.length) return;
    const json = { coder: name, text: shown.id, marks: ticked, seen: shown.marks, basis: overview.basis };
    const { meanwhile, ...progress } = await ask(`${route}/code`, { json });
    Object.assign(own, progress);
    shown.marks = meanwhile ? meanwhile.marks : ticked;
    if (meanwhile) {
      throw new Error(`This text was coded meanwhile, in another tab or by a sheet: ${meanwhile.said}. Yours is not saved. ` +
        "Save again to replace that code, or reload the page to keep it.");
    }
    tabMemory.set(memory, null);
    said.textContent = `Text ${whole(shown.position)} is saved.`;
  }

  // The ticks of a text that has no code yet may be half done, so they stay a draft.
  const saveChange = () => shown.marks !== null && isChanged() && save();
  const leave = (part) => async () => {
    await saveChange();
    go(address(`${route}/${part}`, { coder: name }));
  };
  const moves = {
    async next() {
      if (shown.position > size) return;
      const wasWaiting = shown.position === own.next;
      await save();
      await show(wasWaiting ? own.next : shown.position + 1);
    },
    async back() {
      if (shown.position === 1) return;
      await saveChange();
      await show(shown.position - 1);
    },
    async undo() {
      if (!own.undo) return;
      const { position, ...progress } = await ask(`${route}/undo`, { json: { change: own.undo } });
      Object.assign(own, progress);
      tabMemory.set(memory, null);
      await show(position ?? own.next);
      said.textContent = position ? `The last code of text ${whole(position)} is taken back.` : "The last code is taken back.";
    },
    stop: leave("paused"),
    review: leave("review"),
  };

  async function move(which) {
    if (busy) return typedAhead.push(() => move(which));
    busy = marks.inert = true;
    said.textContent = "";
    const done = await problem.attempt(() => moves[which]().then(() => true));
    busy = marks.inert = false;
    if (!done || signal.aborted) typedAhead = []; // they were meant for the next text
    while (typedAhead.length && !busy) typedAhead.shift()();
  }

  function press(key) {
    if (busy) return key.length === 1 && typedAhead.push(() => press(key));
    if (marks.hidden || !marks.press(key)) return false;
    place.focus({ preventScroll: true }); // so that Enter does not press the button that was last used
    return true;
  }

  function onkeydown(event) {
    if (document.querySelector("dialog[open]") || event.altKey) return;
    const { key, target } = event, command = event.ctrlKey || event.metaKey;
    const which = command ? key === "z" && "undo" : key === "Enter" ? !target.closest("a, button") && "next" : ARROWS[key];
    if (which) {
      if (!event.repeat) move(which);
    } else if (command) return;
    else if (key === "?") openCodebook(overview);
    else if (event.repeat || !press(key)) return;
    event.preventDefault();
  }

  const button = (style, label, key, onclick) => h(style, { type: "button", onclick }, label, key && h("kbd", { "aria-hidden": "true" }, key));
  const buttons = {
    back: button("button", "Back", "←", () => move("back")),
    undo: button("button", "Undo", "Ctrl Z", () => move("undo")),
    book: button("button", "Codebook", "?", () => openCodebook(overview)),
    next: button("button.primary", "Save and go on", "Enter", () => move("next")),
  };
  await show(Math.max(1, Math.min(Math.trunc(Number(query.get("at"))) || own.next, Math.max(own.next, own.last))));
  addEventListener("keydown", onkeydown, { signal });
  return [
    coderHead(context, name, button("button", "Review", null, () => move("review")), button("button", "Stop for now", null, () => move("stop"))),
    h("div.coder",
      h("section.card", place, bar, text, help),
      marks,
      h("div.moves", problem, said, unsaved, h("div.actions", Object.values(buttons)))),
  ];
}
