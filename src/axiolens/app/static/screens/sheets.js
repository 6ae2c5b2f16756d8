// Sheets out and in, for coders who work in a spreadsheet or on another computer.
import { ask, download } from "../lib/api.js";
import { field, labels, select } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { problems } from "../lib/states.js";
import { scrolling } from "../parts/table.js";

function whatItReplaces({ count, coders, texts }) {
  const whose = coders.length ? `${counted(count, "code")} of ${coders.join(" and ")}` : counted(count, "settlement");
  return [
    h("p.warning", `This sheet would replace ${whose}.`, coders.length === 1 && " If it is another coder's, cancel and give their name."),
    scrolling("What would be replaced", h("table.replaced",
      h("thead", h("tr", ["Text", "Now", "In the sheet"].map((heading) => h("th", { scope: "col" }, heading)))),
      h("tbody", texts.map(({ position, text, before, after }) =>
        h("tr", h("td", { dir: "auto" }, position && h("strong", `${position}. `), text), h("td", before), h("td", after)))))),
    h("p.hint", count > texts.length && `These are the first ${texts.length}. `, "You can take this back in the history."),
  ];
}

export function sheetsCard({ route, study, about }, { draw, disputed }, refresh, said) {
  const problem = problems(), input = h("input", { id: "sheet-file", type: "file", hidden: true });
  const saver = (kind, name, label) => h("button", { type: "button", onclick: problem.handler(() =>
    download(`${study.name} ${name}.xlsx`, `${route}/sheet`, { query: { kind } })) }, label);

  async function send(file, query) {
    const { said, replaces, seen } = await ask(`files/sheet/${study.id}`, { method: "POST", body: file, query });
    if (!replaces) return refresh(said);
    document.querySelector("dialog").remove();
    confirmThen({ title: "Replace these codes?", content: whatItReplaces(replaces), verb: "Replace them", danger: true },
      () => send(file, { ...query, seen }));
  }

  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    const coder = h("input", { id: "sheet-coder", dir: "auto", required: true, maxlength: 40, value: file.name.replace(/\.[^.]*$/, "").slice(0, 40) });
    const encoding = select("coded_encoding", [["", "Unicode, the usual one"], ...Object.entries(about.choices.encoding).slice(1)], "");
    const content = [
      field("Who coded it", coder, "You are asked before any code is replaced. A sheet of disagreements or of final codes needs no name."),
      /\.(csv|tsv|txt)$/i.test(file.name) && field(labels.coded_encoding, encoding),
    ];
    confirmThen({ title: `Take in ${file.name}`, content, verb: "Take it in" },
      () => send(file, { name: file.name, coder: coder.value, encoding: encoding.chosen() }));
  };
  return h("section.card", h("h2", "Sheets"),
    h("p.hint", draw
      ? "A coder can also work in Excel. Send them the blank sheet, which has the codebook, and take it in when it comes back."
      : "If a sample of these texts has been drawn and coded already, take in its sheets."),
    h("div.actions",
      draw && saver("blank", "to code", "Blank sheet"),
      disputed > 0 && saver("disagreements", "disagreements", labels.disagreements),
      h("button", { type: "button", id: "take-in", onclick: () => input.click() }, "Take in a coded sheet"), input),
    said && h("p.done", { role: "status" }, said), problem);
}
