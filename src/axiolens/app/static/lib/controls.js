// Labelled controls. A choice is [value, label], or { group, choices } for a titled part of a list.
import { h } from "./dom.js";

const TYPING_MILLISECONDS = 1000; // as long as browsers wait for a name's next letter

// The server names settings in its messages, so it also gives the controls their labels.
export const labels = {};

export function field(label, control, hint) {
  if (hint) control.setAttribute("aria-describedby", `${control.id}-hint`);
  return h("div.field", h("label", { for: control.id }, label), control,
    hint && h("p.hint", { id: `${control.id}-hint` }, hint));
}

// A closed list changes with each letter or arrow key. It tells of that only once the keys have stopped.
export function select(id, choices, chosen, onchange = () => {}) {
  const values = [];
  const option = (choice) => choice.group
    ? choice.choices.length > 0 && h("optgroup", { label: choice.group }, choice.choices.map(option))
    : h("option", { value: values.push(choice[0]) - 1, selected: choice[0] === (chosen ?? null) }, choice[1]);
  let keyed = -Infinity, waiting = null;
  function tell() {
    clearTimeout(waiting);
    waiting = null;
    onchange(list.chosen());
  }
  function wait() {
    clearTimeout(waiting);
    waiting = setTimeout(tell, TYPING_MILLISECONDS);
  }
  function onkeydown({ key }) {
    keyed = key === "Enter" || key === "Tab" ? -Infinity : performance.now();
    if (waiting) (keyed < 0 ? tell : wait)();
  }
  const list = h("select", { id, onkeydown, onblur: () => waiting && setTimeout(() => waiting && tell()),
    onchange: () => (performance.now() - keyed < TYPING_MILLISECONDS ? wait : tell)() }, choices.map(option));
  list.chosen = () => values[list.value];
  return list;
}

export function tick(id, label, checked, onchange, hint) {
  const box = h("input", { id, type: "checkbox", checked: Boolean(checked), onchange: () => onchange(box.checked) });
  if (hint) box.setAttribute("aria-describedby", `${id}-hint`);
  return h("div.tick", h("label", box, h("span", label)), hint && h("p.hint", { id: `${id}-hint` }, hint));
}

export const chip = (text, onremove) => h("li.chip", h("bdi", text),
  h("button", { type: "button", "aria-label": `Remove ${text}`, onclick: onremove }, "×"));

// Several columns, as a list for each that is chosen and one for a further one.
export function several(name, choices, chosen, onchange, { none, more, hint }) {
  const [first, ...rest] = [...chosen, null].map((column, i) => {
    const blank = i === 0 ? none : column === null ? more : "Remove this column";
    return select(i ? `${name}-${i}` : name, [[null, blank], ...choices], column, (picked) =>
      onchange([...new Set([...chosen.slice(0, i), picked, ...chosen.slice(i + 1)])].filter(Boolean)));
  });
  rest.forEach((list, i) => (list.ariaLabel = `${labels[name]}, column ${i + 2}`));
  const whole = field(labels[name], first, hint);
  first.after(...rest);
  return whole;
}

// Marks the control that a message is about, and opens what hides it.
export function blame(form, setting) {
  for (const control of form.querySelectorAll("[aria-invalid]")) control.ariaInvalid = null;
  const control = setting && form.querySelector(`#${CSS.escape(setting)}`);
  if (!control) return;
  control.ariaInvalid = "true";
  const fold = control.closest("details");
  if (fold) fold.open = true;
}

export const columnChoice = ({ name, label }) => [name, label ? `${name}: ${label.slice(0, 70)}` : name];
export const levelChoice = ({ name, size }) => [name, `${size} values (${name})`];
