// Choosing or dropping files and folders, and sending them one by one.
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, size, whole } from "../lib/format.js";
import { problems } from "../lib/states.js";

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

// A study that is new and got only some of its files is deleted, so that none seems whole.
async function send(files, study, tell) {
  let id = study;
  try {
    for (const [i, { name, file }] of files.entries()) {
      tell(files.length > 1 ? `Adding file ${whole(i + 1)} of ${whole(files.length)}…` : `Adding ${name}…`);
      const query = { name, study: id ?? "", last: i === files.length - 1 };
      ({ id } = await ask("files", { method: "POST", body: file, query }));
    }
    if (!study && files.length > 1 && !files[0].name.includes("/")) {
      const name = `${files[0].name.slice(0, 150)} and ${counted(files.length - 1, "more file")}`;
      await ask(`studies/${id}/name`, { json: { name } });
    }
    return id;
  } catch (error) {
    if (id && !study) await ask(`studies/${id}`, { method: "DELETE" }).catch(() => {});
    throw error;
  }
}

function check(files, about) {
  if (!files.length) throw new Error("There is no file in that.");
  if (files.length > 1 && files.some(({ name }) => /^[^/]*\.zip$/i.test(name))) {
    throw new Error("Add a zip file by itself. If it holds your texts, unpack it first.");
  }
  const large = files.find(({ file }) => file.size > about.largest_file);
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
