// A draft: its files, how they are to be read, and a preview of that.
import { showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { blame } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h, put } from "../lib/dom.js";
import { counted, size } from "../lib/format.js";
import { empty, load, problems } from "../lib/states.js";
import { dropZone } from "../parts/drop.js";
import { scrolling } from "../parts/table.js";
import { setupForm } from "./import-form.js";

const MOST_COLUMNS = 60;

function rowsAsRead(seen, setup) {
  const texts = setup.text_column ?? seen.text_column ?? [];
  const isText = (i) => texts.includes(seen.columns[i].name);
  const order = [...seen.columns.keys()].sort((a, b) => isText(b) - isText(a)).slice(0, MOST_COLUMNS);
  const style = (i) => ({ class: isText(i) && "text", dir: "auto" });
  return [
    scrolling("The first rows", h("table.preview",
      h("thead", h("tr", order.map((i) => h("th", { scope: "col" }, style(i),
        seen.columns[i].name.trim() || "(no name)", isText(i) && h("span.badge.scored", "text"),
        seen.columns[i].label && h("small", seen.columns[i].label))))),
      h("tbody", seen.rows.map((row) => h("tr", order.map((i) => h("td", style(i), h("div", row[i])))))))),
    seen.columns.length > MOST_COLUMNS && h("p.hint", `These are ${MOST_COLUMNS} of ${seen.columns.length} columns.`),
  ];
}

function fileList({ study, route, about }, problem) {
  const files = Object.entries(study.files);
  const remove = (name) => problem.handler(async () => {
    await ask(`${route}/files`, { method: "DELETE", query: { name } });
    showAgain();
  });
  return h("details.card", { open: files.length < 6 }, h("summary", counted(files.length, "file")),
    h("ul.files", files.map(([name, bytes]) => h("li", h("bdi", name), h("span.hint", size(bytes)),
      h("button.plain", { type: "button", "aria-label": `Remove ${name}`, onclick: remove(name) }, "Remove")))),
    dropZone({ about, study: study.id, onadded: showAgain }));
}

export async function importing(context) {
  const { study, route, signal } = context, setup = study.setup;
  const about = await ask("about"); // a model may have been downloaded since the page was loaded
  const form = h("div"), preview = h("div"), problem = problems();
  const start = h("button.primary.wide", { type: "button", onclick: problem.handler(score) }, "Score the texts");
  let seen, reading, drawn;

  function drawForm() {
    // Drawing it again would close a list that is open, so that waits for a reason.
    const { columns, sheets, tables, documents, text_column, conclusion_column, stance_column } = seen;
    const basis = JSON.stringify([columns, sheets, tables, documents, setup.model,
      setup.text_column ?? text_column, conclusion_column, stance_column]);
    if (basis !== drawn) {
      const more = form.querySelector("details")?.open, top = form.querySelector(".ticks")?.scrollTop;
      put(form, setupForm(setup, seen, about, change, more));
      form.querySelector(".ticks")?.scrollTo(0, top ?? form.querySelector(".ticks :checked")?.offsetTop - 30);
    }
    drawn = basis;
    blame(form, seen.problem?.setting);
  }

  function change(fields) {
    Object.assign(setup, fields);
    problem.textContent = "";
    reading = load(preview, signal, async (stale) => {
      const answer = await ask(`${route}/preview`, { json: setup });
      if (stale()) return null;
      seen = answer;
      setup.model = seen.model;
      drawForm();
      start.textContent = seen.problem ? "Score the texts" : `Score ${counted(seen.texts, "text")}`;
      return [
        seen.problem && h("p.problem", { role: "alert" }, seen.problem.detail),
        seen.rows.length ? rowsAsRead(seen, setup) : empty("There are no rows to show yet."),
        seen.notes.length > 0 && h("ul.notes", seen.notes.map((note) => h("li", note))),
      ];
    }, { dim: true, what: "Reading" });
  }

  async function score() {
    await reading;
    if (seen?.problem) throw new Error("First mend what the preview points out.");
    const begin = () => ask(`${route}/score`, { json: setup }).then(showAgain);
    const model = (await ask("about")).models.find(({ name }) => name === setup.model);
    if (!model?.download) return begin();
    const content = h("p", `The model “${model.name}” first needs a download of ${size(model.download)} from ` +
      "huggingface.co. This happens once, and none of your texts is sent.");
    return confirmThen({ title: "Download the model?", content, verb: "Download and score" }, begin);
  }

  change({});
  return [
    study.error && h("p.problem", { role: "alert" }, `Scoring stopped. ${study.error}`),
    h("div.split",
      h("section.card.side", h("h2", "How to read it"), form, h("div.start", problem, start)),
      h("div.stack", h("section.card", h("h2", "The rows as they will be read"), preview), fileList(context, problem))),
  ];
}
