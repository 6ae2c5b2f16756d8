// A table: upload, choose columns, watch progress, download.
import { ask, askJson, element, whileBusy } from "./server.js";

const POLL_MILLISECONDS = 400;
let table; // the upload on show; replies about an earlier one are ignored

function say(status, error = "") {
  element("table-status").textContent = status;
  element("table-error").textContent = error;
  if (error.includes("the field “")) element("file-options").open = true;
}

function offer(parts) {
  for (const part of ["scored", "report"]) element(`get-${part}`).hidden = !parts.includes(part);
}

function forget() {
  if (table?.path) ask(table.path, { method: "DELETE", keepalive: true }).catch(() => {});
  table = undefined;
}

async function upload() {
  const [file] = element("file").files;
  if (!file) return;
  forget();
  const mine = (table = { name: file.name });
  element("table-form").hidden = element("progress").hidden = true;
  offer([]);
  say("Reading the file…");
  const [sheet, encoding] = ["sheet", "encoding"].map((id) => element(id).value.trim());
  const query = new URLSearchParams({ name: file.name, sheet, encoding });
  try {
    const found = await askJson(`page/tables?${query}`, { method: "POST", body: file });
    if (table !== mine) return;
    table.path = `page/tables/${found.id}`;
    const options = (first) => [new Option(first, ""), ...found.columns.map((name) => new Option(name, name))];
    element("text-column").replaceChildren(...options("Choose a column"));
    element("group-column").replaceChildren(...options("No groups"));
    element("text-column").value = found.text_column ?? "";
    element("table-form").hidden = false;
    say("");
  } catch (error) {
    if (table === mine) say("", error.message);
  }
}

async function score() {
  const mine = table, bar = element("progress");
  const json = { text_column: element("text-column").value, group_column: element("group-column").value || null };
  offer([]);
  await ask(mine.path, { json });
  bar.hidden = false;
  while (table === mine) {
    const run = await askJson(mine.path);
    if (table !== mine) return;
    Object.assign(bar, { max: run.total || 1, value: run.done });
    if (run.state !== "running") {
      mine.kind = run.kind;
      bar.hidden = true;
      offer(run.ready);
      return say(run.notes.join("\n"), run.error);
    }
    if (run.ready.length) say("Making the report…");
    else say(run.total ? `Scored ${run.done} of ${run.total} rows…` : "Starting…");
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

async function download(part) {
  const content = await (await ask(`${table.path}/${part}`)).blob();
  const name = `${table.name.replace(/\.[^.]*$/, "")}-${part}.${part === "report" ? "html" : table.kind}`;
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

const showError = (error) => say("", error.message);
for (const id of ["file", "sheet", "encoding"]) element(id).onchange = upload;
element("key").onchange = () => table?.path || upload();
for (const part of ["scored", "report"]) element(`get-${part}`).onclick = () => download(part).catch(showError);
element("table-form").onsubmit = (event) => {
  event.preventDefault();
  whileBusy(element("score"), score).catch(showError);
};

const zone = element("drop");
zone.ondragover = (event) => {
  event.preventDefault();
  zone.className = "over";
};
zone.ondragleave = () => (zone.className = "");
zone.ondrop = (event) => {
  event.preventDefault();
  zone.className = "";
  if (event.dataTransfer.files.length !== 1) return say("", "Drop one file at a time.");
  element("file").files = event.dataTransfer.files;
  upload();
};
addEventListener("pagehide", (event) => event.persisted || forget());
