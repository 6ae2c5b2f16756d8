// Writing categories: a first codebook, and the dialogs that add, reword, merge, split and remove.
import { go } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { field, select } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h, put } from "../lib/dom.js";
import { counted, size } from "../lib/format.js";
import { problems } from "../lib/states.js";

const BLANK = { name: "", description: "", examples: [] };
let forms = 0;

function categoryForm({ name, description, examples }, legend) {
  const id = `category-${++forms}`;
  const inputs = [
    h("input", { id: `${id}-name`, dir: "auto", value: name, maxlength: 100, autocomplete: "off" }),
    h("textarea", { id: `${id}-description`, dir: "auto", rows: 2 }, description),
    h("textarea", { id: `${id}-examples`, dir: "auto", rows: 2 }, examples.join("\n")),
  ];
  const form = h("fieldset.category", h(legend ? "legend" : "legend.unseen", legend ?? "Category"),
    ["Name", "Description", "Examples, one a line"].map((label, i) => field(label, inputs[i])));
  form.isBlank = () => inputs.every(({ value }) => !value.trim());
  form.category = () => ({ name: inputs[0].value, description: inputs[1].value, examples: inputs[2].value.split("\n") });
  return form;
}

// A button that reads a codebook's file, and hands on its categories.
export function importer({ study }, problem, take) {
  const input = h("input", { id: "codebook-file", type: "file", hidden: true });
  input.onchange = () => problem.attempt(async () => {
    const [file] = input.files;
    input.value = "";
    await take(await ask(`files/codebook/${study.id}`, { method: "POST", body: file, query: { name: file.name } }));
  });
  return [h("button", { type: "button", onclick: () => input.click() }, "Import a codebook"), input];
}

export async function firstCodebook(context) {
  const { route } = context, { bytes } = await ask(`${route}/codebook/download`);
  const problem = problems(), list = h("div.categories"), waiting = h("p.hint", { role: "status" });
  const written = () => [...list.children].filter((form) => !form.isBlank()).map((form) => form.category());
  const show = (categories) => put(list, categories.map((category, i) => categoryForm(category, `Category ${i + 1}`)));
  function add() {
    list.append(categoryForm(BLANK, `Category ${list.children.length + 1}`));
    list.lastChild.querySelector("input").focus();
  }
  const onsubmit = problem.handler(async () => {
    waiting.textContent = bytes ? "Downloading the model…" : "Making the model…";
    const { id } = await ask(`${route}/codebook/study`, { json: { new: written() } }).finally(() => (waiting.textContent = ""));
    go(`#/studies/${id}/codebook`);
  });
  show([BLANK, BLANK]);
  return h("form.card", { onsubmit }, h("h2", "Categories of your own"),
    h("p", "Describe what you look for, in the words that your texts would use. A model then finds it, and learns from each text that you code. ",
      "This starts a new study of the same texts, and leaves this one as it is."),
    h("p.hint", "A codebook's file is a table with the columns name, description and examples. ",
      bytes > 0 && `The model that reads the texts is downloaded from Hugging Face once, which takes ${size(bytes)}. Your texts stay here.`),
    list, problem, waiting,
    h("div.actions", h("button", { type: "button", onclick: add }, "Add a category"),
      importer(context, problem, (categories) => show([...written(), ...categories])), h("button.primary", "Start the study")));
}

export function editor({ route }, { categories, basis }, refresh) {
  function change(title, verb, old, content, categoriesNow, danger) {
    confirmThen({ title, verb, content, danger }, () => ask(`${route}/codebook`, { json: { old: old(), new: categoriesNow(), basis } }).then(refresh));
  }
  const hint = (words) => h("p.hint", words);
  return {
    add() {
      const form = categoryForm(BLANK);
      change("Add a category", "Add", () => [], [form, hint("You are asked about it for the texts that you have coded. Until then, they do not count for it.")],
        () => [form.category()]);
    },
    reword(own) {
      const form = categoryForm(own);
      change("Reword the category", "Save", () => [own.name], [form, hint("Its codes stay. If you mean something else now, add a category instead.")],
        () => [form.category()]);
    },
    merge(own) {
      const others = categories.filter((other) => other !== own), place = h("div");
      const show = (other) => put(place, categoryForm({
        name: `${own.name} or ${other.name}`, description: `${own.description} ${other.description}`.trim(), examples: [...own.examples, ...other.examples],
      }, "The merged category"));
      const other = select("merge-with", others.map((one) => [one, one.name]), others[0], show);
      show(others[0]);
      change(`Merge ${own.name}`, "Merge", () => [own.name, other.chosen().name],
        [field("With", other), place, hint("A text that has either has the merged one.")], () => [place.firstChild.category()]);
    },
    split(own) {
      const parts = [categoryForm(own, "First part"), categoryForm(BLANK, "Second part")];
      change(`Split ${own.name}`, "Split", () => [own.name],
        [parts, hint("A text without it has neither part. You are asked again about the texts that have it.")], () => parts.map((part) => part.category()));
    },
    remove(own) {
      change(`Remove ${own.name}?`, "Remove", () => [own.name], h("p", "Its marks go with it. You can take that back in the history."), () => [], true);
    },
    takeIn(lines) {
      const content = h("p", `The file has ${counted(lines.length, "line")}. New names are added, and known ones get the file's wording. No code is lost.`);
      confirmThen({ title: "Import this codebook?", verb: "Import", content }, () => ask(`${route}/codebook/lines`, { json: { new: lines } }).then(refresh));
    },
  };
}
