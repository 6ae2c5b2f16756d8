// What can be done to a study as a whole.
import { go, showAgain } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { field } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";

export function confirmDeletion({ id, name }) {
  const content = h("p", "This removes the texts, scores and codes of ", h("strong", h("bdi", name)),
    " for good. Your own files, and what you have downloaded, stay as they are.");
  confirmThen({ title: "Delete this study?", content, verb: "Delete the study", danger: true }, async () => {
    await ask(`studies/${id}`, { method: "DELETE" });
    go("#/");
  });
}

function rename({ id, name }) {
  const input = h("input", { id: "new-name", dir: "auto", value: name, required: true, maxlength: 200, pattern: ".*\\S.*" });
  confirmThen({ title: "Rename this study", content: field("Name", input), verb: "Save" }, async () => {
    await ask(`studies/${id}/name`, { json: { name: input.value } });
    showAgain();
  });
  input.select();
}

export function studyMenu(study, problem) {
  const button = (label, onclick) => h("button.plain", { type: "button", onclick }, label);
  const path = `studies/${study.id}`;
  return h("div.actions",
    button("Rename", () => rename(study)),
    button("Export", problem.handler(() => download(`${study.name}.zip`, `${path}/export`))),
    study.state === "scored" && button("Score again", problem.handler(async () => {
      go(`#/studies/${(await ask(`${path}/copy`, { method: "POST" })).id}`);
    })),
    button("Delete", () => confirmDeletion(study)));
}
