// Coding by keyboard while the codebook's model learns, with each category's accuracy beside the text.
import { address, go, note } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { tick } from "../lib/controls.js";
import { h, put } from "../lib/dom.js";
import { empty, problems } from "../lib/states.js";
import { byCategory, overall } from "../parts/accuracy.js";
import { openCodebook, toCode } from "../parts/codebook.js";
import { coderHead, noSuchCoder } from "./coder-frame.js";
import { marksForm } from "./coder-marks.js";

export async function teach(context) {
  const { route, query, signal } = context, coder = query.get("coder");
  const overview = await ask(`${route}/coding`);
  if (!overview.coders?.some(({ name }) => name === coder)) return noSuchCoder(route);
  const problem = problems(), place = h("h2", { tabindex: -1, "aria-live": "polite" });
  const text = h("div"), help = h("div.help"), measured = h("div"), marks = marksForm(overview, help, () => {});
  const saved = []; // the rows of this sitting, for Undo to return to
  let choose = query.has("choose"), shown, undo, busy = false, typedAhead = [], measuring = null, again = false;

  // One fit at a time, and the coder never waits for it.
  function measure() {
    if (measuring) return void (again = true);
    measuring = ask(`${route}/codebook/accuracy`).then(
      (found) => put(measured, overall(found), byCategory(found)),
      (error) => put(measured, h("p.problem", error.message)),
    ).finally(() => {
      measuring = null;
      if (again && !signal.aborted) measure();
      again = false;
    });
  }

  async function show(row) {
    ({ text: shown, undo } = await ask(`${route}/codebook/next`, { query: { coder, choose, ...(row !== undefined && { row }) } }));
    place.textContent = !shown ? "No text is left" : shown.marks ? "A text that you have coded" : choose ? "A text that the model chose" : "A random text";
    put(text, !shown ? empty("Every code is saved.")
      : [toCode(shown), shown.unasked.length > 0 && h("p.warning", `New since you coded this text: ${shown.unasked.join("; ")}.`)]);
    marks.show(shown?.marks ?? null);
    marks.hidden = buttons.save.hidden = !shown;
    buttons.undo.ariaDisabled = String(!undo);
    place.focus({ preventScroll: true });
    measure();
  }

  async function save() {
    if (!shown) return;
    await ask(`${route}/codebook/code`, { json: { coder, row: shown.row, marks: marks.finished(), seen: shown.marks, basis: overview.basis } });
    saved.push(shown.row);
    await show();
  }

  async function takeBack() {
    if (!undo) return;
    await ask(`${route}/undo`, { json: { change: undo } });
    await show(saved.pop());
  }

  async function move(work) {
    if (busy) return typedAhead.push(() => move(work));
    busy = marks.inert = true;
    const done = await problem.attempt(() => work().then(() => true));
    busy = marks.inert = false;
    if (!done || signal.aborted) typedAhead = []; // they were meant for the next text
    while (typedAhead.length && !busy) typedAhead.shift()();
  }

  function press(key) {
    if (busy) return key.length === 1 && typedAhead.push(() => press(key));
    return !marks.hidden && marks.press(key) && !place.focus({ preventScroll: true });
  }

  function onkeydown(event) {
    if (document.querySelector("dialog[open]") || event.altKey || event.repeat) return;
    const { key, target } = event, command = event.ctrlKey || event.metaKey;
    if (command ? key === "z" : key === "Enter" && !target.closest("a, button")) move(command ? takeBack : save);
    else if (!command && key === "?") openCodebook(overview);
    else if (command || !press(key)) return;
    event.preventDefault();
  }

  const button = (style, label, key, onclick) => h(style, { type: "button", onclick }, label, key && h("kbd", { "aria-hidden": "true" }, key));
  const buttons = {
    undo: button("button", "Undo", "Ctrl Z", () => move(takeBack)),
    book: button("button", "Codebook", "?", () => openCodebook(overview)),
    save: button("button.primary", "Save and go on", "Enter", () => move(save)),
  };
  const choice = tick("choose", "Offer the texts that teach most", choose, (on) => move(() => {
    choose = on;
    note(address(`${route}/teach`, { coder, choose }), { replace: true });
    return show();
  }), "They find rare categories sooner. Only random texts measure the model and correct the findings, so code 100 of those first.");
  await show();
  addEventListener("keydown", onkeydown, { signal });
  return [
    coderHead(context, coder, button("button", "Stop for now", null, () => go(`#/${route}/codebook`))),
    h("div.teach",
      h("div.stack", h("section.card", place, text, help), marks, h("div.moves", problem, h("div.actions", Object.values(buttons)))),
      h("section.card", h("h2", "Accuracy"), measured, choice)),
  ];
}
