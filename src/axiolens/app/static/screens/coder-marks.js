// The boxes that a coder ticks, each with its key.
import { h, put } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { entry } from "../parts/codebook.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz", NO_VALUE = "0", OPPOSED = "-";

export function marksForm({ codebook, directions, noun }, help, onchange) {
  const cased = codebook.length > LETTERS.length, keys = `${LETTERS}${LETTERS.toUpperCase()}123456789`;
  const none = h("input", { type: "checkbox" }), boxes = codebook.map(() => h("input", { type: "checkbox" }));
  const against = codebook.map(({ name }, i) =>
    h("button.small.against", { type: "button", "aria-label": `${name} is opposed`, onclick: () => oppose(i) }));
  const isOpposed = (i) => against[i].ariaPressed === "true";
  let last = -1;

  function tidy() {
    against.forEach((button, i) => {
      button.hidden = !directions || !boxes[i].checked;
      button.ariaPressed = String(!button.hidden && isOpposed(i));
      button.textContent = isOpposed(i) ? "opposed" : "opposed?";
    });
  }

  function changed(box) {
    if (box.checked) for (const other of box === none ? boxes : [none]) other.checked = false;
    last = box.checked ? boxes.indexOf(box) : -1;
    tidy();
    explain(box);
    onchange();
  }

  function oppose(i) {
    against[i].ariaPressed = String(!isOpposed(i));
    tidy();
    onchange();
  }

  function explain(box) {
    if (box !== none) put(help, entry(codebook[boxes.indexOf(box)]));
  }

  function row(box, key, { name, description, family }, toggle) {
    box.onchange = () => changed(box);
    box.onfocus = () => explain(box);
    return h(`div.mark.family-${family}`, { onpointermove: () => explain(box) },
      h("label", box, h("span", h("strong", name), h("small", description))), toggle, key && h("kbd", { "aria-hidden": "true" }, key));
  }

  const question = `Which ${plural(noun)} ${noun === "value" ? "does the text draw on" : "fit the text"}?`;
  const form = h("fieldset.card", h("legend.unseen", question), h("div.marks",
    codebook.map((value, i) => row(boxes[i], keys[i], value, against[i])),
    row(none, NO_VALUE, { name: `No ${noun}`, description: "None of these fits the text.", family: "none" })));

  // From each ticked name to its mark: empty for "No value", and null while nothing is ticked.
  form.marks = () => {
    const mark = (i) => (!directions ? "yes" : isOpposed(i) ? "opposed" : "appeal");
    const ticked = codebook.flatMap(({ name }, i) => (boxes[i].checked ? [[name, mark(i)]] : []));
    return ticked.length || none.checked ? Object.fromEntries(ticked) : null;
  };
  form.finished = () => {
    if (form.marks() === null) throw new Error(`Mark a ${noun}, or “No ${noun}”. A text cannot be skipped.`);
    return form.marks();
  };
  form.show = (marks) => {
    codebook.forEach(({ name }, i) => {
      boxes[i].checked = Object.hasOwn(marks ?? {}, name);
      against[i].ariaPressed = String(marks?.[name] === "opposed");
    });
    none.checked = Boolean(marks) && !Object.keys(marks).length;
    last = -1;
    tidy();
    put(help, h("p.hint", directions
      ? ["Which values does the text appeal to? Press each one's key, and then Enter. If it opposes a value, press ",
        h("kbd", OPPOSED), " after that value's key."]
      : `${question} Press each one's key, and then Enter.`));
  };
  form.press = (key) => {
    if (key === OPPOSED && directions && last >= 0) oppose(last);
    const box = key === NO_VALUE ? none : key.length === 1 && boxes[keys.indexOf(cased ? key : key.toLowerCase())];
    if (!box) return key === OPPOSED;
    box.checked = !box.checked;
    changed(box);
    return true;
  };
  return form;
}
