// What can be done to a study as a whole.
import { go, showAgain } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { field } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";

export function confirmDeletion({ id, name, whole }) {
  if (whole) {
    const content = h("p", "This removes the files and scores of ", h("strong", h("bdi", name)), " for good. The other waves stay.");
    return confirmThen({ title: "Remove this wave?", content, verb: "Remove the wave", danger: true }, () =>
      ask(`studies/${id}`, { method: "DELETE" }).then(() => go(`#/studies/${whole.id}/waves`)));
  }
  const content = h("p", "This removes the texts, scores and codes of ", h("strong", h("bdi", name)),
    " for good. Your own files, and what you have downloaded, stay as they are.");
  confirmThen({ title: "Delete this study?", content, verb: "Delete the study", danger: true }, async () => {
    await ask(`studies/${id}`, { method: "DELETE" });
    go("#/");
  });
}

export function rename({ id, name }, what = "study") {
  const input = h("input", { id: "new-name", dir: "auto", value: name, required: true, maxlength: 200, pattern: ".*\\S.*" });
  confirmThen({ title: `Rename this ${what}`, content: field("Name", input), verb: "Save" }, async () => {
    await ask(`studies/${id}/${what === "wave" ? "wave" : "name"}`, { json: { name: input.value } });
    showAgain();
  });
  input.select();
}

export const scoreAgain = async ({ id }) => go(`#/studies/${(await ask(`studies/${id}/copy`, { method: "POST" })).id}`);

export function studyMenu(study, problem) {
  const button = (label, onclick) => h("button.plain", { type: "button", onclick }, label);
  const path = `studies/${study.id}`;
  if (study.whole) return h("div.actions", button("Rename", () => rename(study, "wave")), button("Remove this wave", () => confirmDeletion(study)));
  return h("div.actions",
    study.state === "scored" && h("a.button.plain", { href: `#/${path}/waves` }, "Add texts"),
    button("Rename", () => rename(study)),
    button("Export", problem.handler(() => download(`${study.name}.zip`, `${path}/export`))),
    study.state === "scored" && button("Score again", problem.handler(() => scoreAgain(study))),
    button("Delete", () => confirmDeletion(study)));
}
