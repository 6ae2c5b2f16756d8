// Sheets out and in, for coders who work in a spreadsheet or on another computer.
import { ask, download } from "../lib/api.js";
import { field, labels, select } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { problems } from "../lib/states.js";

export function sheetsCard({ route, study, about }, { draw, disputed }, refresh, said) {
  const problem = problems(), input = h("input", { id: "sheet-file", type: "file", hidden: true });
  const saver = (kind, name, label) => h("button", { type: "button", onclick: problem.handler(() =>
    download(`${study.name} ${name}.xlsx`, `${route}/sheet`, { query: { kind } })) }, label);

  input.onchange = () => {
    const [file] = input.files;
    input.value = "";
    const coder = h("input", { id: "sheet-coder", dir: "auto", required: true, maxlength: 40, value: file.name.replace(/\.[^.]*$/, "").slice(0, 40) });
    const encoding = select("coded_encoding", [["", "Unicode, the usual one"], ...Object.entries(about.choices.encoding)], "");
    const content = [
      field("Who coded it", coder, "If that coder is here already, the sheet's codes replace theirs for the same texts. A sheet of disagreements belongs to nobody."),
      /\.(csv|tsv|txt)$/i.test(file.name) && field(labels.coded_encoding, encoding),
    ];
    confirmThen({ title: `Take in ${file.name}`, content, verb: "Take it in" }, async () => {
      const query = { name: file.name, coder: coder.value, encoding: encoding.chosen() };
      await refresh((await ask(`files/sheet/${study.id}`, { method: "POST", body: file, query })).said);
    });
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
