// A study's own codebook: each category with its accuracy and the texts that fit it.
import { address, go } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { field, select } from "../lib/controls.js";
import { h, put } from "../lib/dom.js";
import { counted, score, whole } from "../lib/format.js";
import { empty, load, problems } from "../lib/states.js";
import { gauge, overall, standing } from "../parts/accuracy.js";
import { editor, firstCodebook, importer } from "./codebook-edit.js";

function updater(route, problem, style) {
  const onclick = problem.handler(() => ask(`${route}/codebook/score`, { method: "POST" }).then(() => go(`#/${route}/findings`)));
  return h(style, { type: "button", onclick }, "Update the findings");
}

// For the other tabs, while the study's scores are from an earlier codebook or from fewer codes.
export function outdated({ route }) {
  const region = h("div"), problem = problems();
  ask(`${route}/codebook`).then(({ categories, current }) => categories && !current && put(region,
    h("div.warning.outdated", h("p", "These scores are from before the last change to the codebook or the codes."), updater(route, problem, "button.small")), problem),
  () => {}); // the screen below tells of the failure
  return region;
}

function codeForm({ route }, { coders }) {
  const problem = problems();
  const who = coders.length ? select("teacher", coders.map((name) => [name, name]), coders[0])
    : h("input", { id: "teacher", dir: "auto", required: true, maxlength: 40, autocomplete: "off" });
  const onsubmit = problem.handler(async () => {
    if (!coders.length) await ask(`${route}/coders`, { json: { name: who.value } });
    const coder = coders.length ? who.chosen() : (await ask(`${route}/codebook`)).coders[0];
    go(address(`${route}/teach`, { coder }));
  });
  return h("form", { onsubmit }, field(coders.length ? "Code as" : "Your name", who), problem, h("button.primary", "Code texts"));
}

const curveTable = (curve) => curve.length > 1 && h("table.accuracy", h("caption", "If the last steps still rise, more coding helps."),
  h("thead", h("tr", h("th", { scope: "col" }, "Texts learnt from"), h("th", { scope: "col" }, "Mean F1"))),
  h("tbody", curve.map((point) => h("tr", h("td", whole(point.texts)), h("td", score(point.mean_f1))))));

function categoryCard(own, measured, fitting, edit, several) {
  const button = (label, act) => h("button.plain.small", { type: "button", "aria-label": `${label} ${own.name}`, onclick: () => act(own) }, label);
  return h("li.card",
    h("div.card-head", h("h2", { dir: "auto" }, own.name),
      h("div.actions", button("Reword", edit.reword), several && button("Merge", edit.merge), button("Split", edit.split), several && button("Remove", edit.remove))),
    h("p", { dir: "auto" }, own.description),
    h("div.measured", gauge(measured), h("span.hint", `${counted(measured.examples, "coded text")}, ${standing(measured)}.`, measured.needs && ` It needs ${measured.needs}.`)),
    fitting.length > 0 && [h("h3", "Uncoded texts that fit best"), h("ul.listed", fitting.map(({ text }) => h("li", h("p", { dir: "auto" }, text))))]);
}

export async function codebook(context) {
  const { route, study, about, signal } = context, region = h("div");
  if (!about.folder) return empty("Codebooks need the app on your own computer.");
  async function make() {
    const book = await ask(`${route}/codebook`);
    if (!book.categories) return firstCodebook(context);
    const measured = await ask(`${route}/codebook/accuracy`, { query: { texts: true } });
    const problem = problems(), edit = editor(context, book, () => { refresh(); });
    const saver = (label, name, path) => h("button.small", { type: "button", onclick: problem.handler(() => download(`${study.name} ${name}`, `${route}/codebook/${path}`)) }, label);
    return h("div.split",
      h("div.stack",
        h("section.card", h("h2", "Teach the model"), overall(measured), curveTable(measured.curve), codeForm(context, book)),
        h("section.card", h("h2", "Use it"),
          book.current ? h("p", h("a", { href: `#/${route}/findings` }, "The findings"), " are up to date.")
            : [h("p", "Score all texts by the model as it is now."), updater(route, problem, "button")],
          h("h3", "Downloads"), h("div.actions", saver("Codebook", "codebook.xlsx", "table.xlsx"), saver("Model", "model.zip", "model.zip")), problem)),
      h("div.stack",
        h("ul.stack", book.categories.map((own, i) => categoryCard(own, measured.categories[i], measured.fitting[i], edit, book.categories.length > 1))),
        h("div.actions", h("button", { type: "button", id: "add-category", onclick: edit.add }, "Add a category"), importer(context, problem, edit.takeIn),
          h("a.button.plain", { href: `#/${route}/history` }, "History"))));
  }
  const refresh = () => load(region, signal, make, { dim: true, what: "Reading the texts" });
  refresh();
  return region;
}
