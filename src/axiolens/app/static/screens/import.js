// A draft: its files, how they are to be read, and a preview of that.
import { showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { blame, field } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h, put } from "../lib/dom.js";
import { counted, size } from "../lib/format.js";
import { load, problems } from "../lib/states.js";
import { dropZone } from "../parts/drop.js";
import { filesAsRead } from "./import-files.js";
import { setupForm } from "./import-form.js";
import { isUnanswered, languagesAndModel, remnant, speakers } from "./import-texts.js";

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
  const wave = h("input", { id: "wave", dir: "auto", maxlength: 200, value: study.wave, onchange: () => problem.attempt(nameWave) });
  const nameWave = () => ask(`${route}/wave`, { json: { name: wave.value.trim() || study.wave } });
  let seen, reading;

  function change(fields) {
    Object.assign(setup, fields);
    problem.textContent = "";
    reading = load(preview, signal, async (stale) => {
      const answer = await ask(`${route}/preview`, { json: setup });
      if (stale()) return null;
      seen = answer;
      Object.assign(setup, seen.setup);
      const top = form.querySelector(".ticks")?.scrollTop;
      put(form, setupForm(setup, seen, about, change));
      form.querySelector(".ticks")?.scrollTo(0, top ?? form.querySelector(".ticks :checked")?.offsetTop - 30);
      blame(form, seen.problem?.setting);
      start.textContent = seen.problem ? "Score the texts" : `Score ${counted(seen.texts, "text")}`;
      return [
        seen.problem && h("p.problem", { role: "alert" }, seen.problem.detail),
        seen.problem?.setting === "interviewer" && h("button", { type: "button", onclick: () => change({ interviewer: [] }) }, "Choose anew"),
        languagesAndModel(seen, change), speakers(seen, setup, change),
        filesAsRead(seen, setup, { about, study }, change),
        seen.notes.length > 0 && h("ul.notes", seen.notes.map((note) => h("li", note))),
      ];
    }, { dim: true, what: "Reading" });
  }

  async function score() {
    await reading;
    if (!seen || seen.problem) throw new Error("First mend what the preview points out.");
    if (study.whole) await nameWave();
    const begin = () => ask(`${route}/score`, { json: setup }).then(showAgain);
    const model = (await ask("about")).models.find(({ name }) => name === setup.model);
    const doubts = [
      remnant(seen) && `${remnant(seen)} ${seen.advice?.here ? `The model “${seen.advice.model}” reads more of them.` : ""}`,
      isUnanswered(seen, setup) && `No speaker is ticked as the interviewer in ${counted(seen.without_interviewer, "transcript")}, so any questions there count as answers.`,
    ].filter(Boolean);
    const download = model?.download > 0 && h("p", `The model “${model.name}” first needs a download of ${size(model.download)} from ` +
      "huggingface.co. This happens once, and none of your texts is sent.");
    if (!doubts.length && !download) return begin();
    const [title, verb] = doubts.length ? ["Score like this?", "Score all the same"] : ["Download the model?", "Download and score"];
    return confirmThen({ title, verb, content: [doubts.map((doubt) => h("p.warning", doubt)), download] }, begin);
  }

  change({});
  return [
    study.error && h("p.problem", { role: "alert" }, `Scoring stopped. ${study.error}`),
    h("div.split",
      h("section.card.side", h("h2", "How to score it"), study.whole && field("Name of this wave", wave), form,
        study.waves.length > 1 && h("p.hint", `Its ${counted(study.waves.length - 1, "further wave")} will then be scored in the same way.`),
        h("div.start", problem, start)),
      h("div.stack", h("section.card", h("h2", "The texts as they will be read"), preview), fileList(context, problem))),
  ];
}
