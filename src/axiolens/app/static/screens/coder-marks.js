// The boxes that a coder ticks, each with its key.
import { h, put } from "../lib/dom.js";
import { entry } from "../parts/codebook.js";

const LETTERS = "abcdefghijklmnopqrstuvwxyz", NO_VALUE = "0";

export function marksForm(codebook, help, onchange) {
  const cased = codebook.length > LETTERS.length, keys = `${LETTERS}${LETTERS.toUpperCase()}123456789`;
  const none = h("input", { type: "checkbox" }), boxes = codebook.map(() => h("input", { type: "checkbox" }));

  function changed(box) {
    if (box.checked) for (const other of box === none ? boxes : [none]) other.checked = false;
    explain(box);
    onchange();
  }

  function explain(box) {
    if (box !== none) put(help, entry(codebook[boxes.indexOf(box)]));
  }

  function row(box, key, { name, description, family }) {
    box.onchange = () => changed(box);
    box.onfocus = () => explain(box);
    return h(`label.mark.family-${family}`, { onpointermove: () => explain(box) }, box,
      h("span", h("strong", name), h("small", description)), key && h("kbd", { "aria-hidden": "true" }, key));
  }

  const form = h("fieldset.card", h("legend.unseen", "Which values does the text draw on?"), h("div.marks",
    codebook.map((value, i) => row(boxes[i], keys[i], value)),
    row(none, NO_VALUE, { name: "No value", description: "The text draws on none of these.", family: "none" })));

  // The names that are ticked: none for "No value", and null while nothing is ticked.
  form.values = () => {
    const names = codebook.filter((_, i) => boxes[i].checked).map(({ name }) => name);
    return names.length || none.checked ? names : null;
  };
  form.show = (values) => {
    boxes.forEach((box, i) => (box.checked = Boolean(values?.includes(codebook[i].name))));
    none.checked = values?.length === 0;
    put(help, h("p.hint", "Which values does the text draw on? Press each one's key, and then Enter."));
  };
  form.press = (key) => {
    const box = key === NO_VALUE ? none : key.length === 1 && boxes[keys.indexOf(cased ? key : key.toLowerCase())];
    if (!box) return false;
    box.checked = !box.checked;
    changed(box);
    return true;
  };
  return form;
}
