// Choosing or dropping files and folders, and sending them one by one.
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { size, whole } from "../lib/format.js";
import { problems } from "../lib/states.js";

const PIECE = 16_000_000;
const isHidden = (name) => name.split("/").some((part) => part.startsWith(".") || part.startsWith("~$"));

async function filesIn(entry) {
  if (entry.isFile) return [{ name: entry.fullPath.slice(1), file: await new Promise((...ends) => entry.file(...ends)) }];
  const reader = entry.createReader(), found = [];
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length;) {
    for (const inner of some) found.push(...(await filesIn(inner)));
  }
  return found;
}

async function dropped({ items }) {
  const each = [...items].filter(({ kind }) => kind === "file").map((item) => {
    const entry = item.webkitGetAsEntry(), file = item.getAsFile();
    return entry?.isDirectory ? filesIn(entry) : [{ name: file.name, file }];
  });
  return (await Promise.all(each)).flat();
}

// The server shows none of the files until the last piece of the last one has come.
async function send(files, study, tell) {
  const total = files.reduce((sum, { file }) => sum + file.size, 0);
  let arrival = "", sent = 0;
  try {
    for (const [i, { name, file }] of files.entries()) {
      for (let offset = 0; !offset || offset < file.size; offset += PIECE) {
        const which = files.length > 1 ? `file ${whole(i + 1)} of ${whole(files.length)}` : name;
        tell(`Adding ${which}${total > PIECE ? `: ${size(sent)} of ${size(total)}` : ""}…`);
        const body = file.slice(offset, offset + PIECE), last = i === files.length - 1 && offset + PIECE >= file.size;
        ({ id: arrival } = await ask("files", { method: "POST", body, query: { name, study: study ?? "", arrival, offset, last } }));
        sent += body.size;
      }
    }
    return arrival;
  } catch (error) {
    if (arrival) await ask(`studies/${arrival}`, { method: "DELETE" }).catch(() => {});
    throw error;
  }
}

// An export may be larger than any file in it.
function check(files, about) {
  if (!files.length) throw new Error("There is no file in that.");
  const large = files.find(({ name, file }) => file.size > about.largest_file && !/\.(zip|parquet)$/i.test(name));
  if (large) throw new Error(`${large.name} is larger than the limit of ${size(about.largest_file)}.`);
}

export function dropZone({ about, study, onadded }, ...words) {
  const problem = problems(), status = h("p.hint", { role: "status" });
  const warn = (event) => event.preventDefault();
  async function add(finding) {
    if (status.textContent) return;
    addEventListener("beforeunload", warn);
    await problem.attempt(async () => {
      const files = (await finding).filter(({ name }) => !isHidden(name));
      check(files, about);
      onadded(await send(files, study, (text) => (status.textContent = text)));
    });
    removeEventListener("beforeunload", warn);
    status.textContent = "";
  }
  function chooser(style, label, attributes) {
    const input = h("input", { type: "file", hidden: true, multiple: true }, attributes);
    input.onchange = () => {
      add([...input.files].map((file) => ({ name: file.webkitRelativePath || file.name, file })));
      input.value = "";
    };
    return [h(style, { type: "button", onclick: () => input.click() }, label), input];
  }
  const zone = h("div.drop", words,
    h("div.actions",
      chooser(study ? "button" : "button.primary", study ? "Add files" : "Choose files", { id: "files" }),
      chooser("button", study ? "Add a folder" : "Choose a folder", { id: "folder", webkitdirectory: true })),
    status, problem);
  zone.ondragover = () => zone.classList.add("over");
  zone.ondragleave = () => zone.classList.remove("over");
  zone.ondrop = (event) => {
    zone.classList.remove("over");
    add(dropped(event.dataTransfer));
  };
  return zone;
}
