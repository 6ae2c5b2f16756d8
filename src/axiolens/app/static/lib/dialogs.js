// Modal dialogs. The browser keeps the focus inside, and gives it back afterwards.
import { h } from "./dom.js";
import { problems } from "./states.js";

export function openDialog(title, ...content) {
  const dialog = h("dialog", { "aria-labelledby": "dialog-title", onclose: () => dialog.remove() },
    h("h2", { id: "dialog-title" }, title), content);
  addEventListener("hashchange", () => dialog.close(), { once: true });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

// It stays open, with the reason, if the work fails.
export function confirmThen({ title, content, verb, danger = false }, work) {
  const problem = problems();
  const onsubmit = problem.handler(async () => {
    await work();
    dialog.close();
  });
  const dialog = openDialog(title, h("form", { onsubmit }, content, problem,
    h("div.actions",
      h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      h(danger ? "button.danger" : "button.primary", verb))));
}
