// What coders are told about the values, and a text as they are to see it.
import { openDialog } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";

export function entry({ name, description, more }) {
  return [
    h("h3", name), h("p", description),
    Object.entries(more).map(([title, text]) => text && text !== name &&
      h("p.hint.lines", h("strong", `${title[0].toUpperCase()}${title.slice(1)}: `), text)),
  ];
}

export function openCodebook({ guidance, codebook }) {
  const dialog = openDialog("Codebook",
    h("div.book", { tabindex: 0, role: "group", "aria-label": "The codebook" }, h("p", guidance.join(" ")), codebook.map(entry)),
    h("div.actions", h("button", { type: "button", onclick: () => dialog.close() }, "Close")));
}

export const toCode = ({ text, question, context }) => [
  question && h("p.hint", "In answer to: ", h("bdi", question)),
  h("blockquote.to-code", { dir: "auto", tabindex: 0 }, text),
  Object.entries(context).map(([name, cell]) => h("p.hint", `${name}: `, h("bdi", cell))),
];
