// The list of studies, and the way to start one.
import { go } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty, pause } from "../lib/states.js";
import { dropZone } from "../parts/drop.js";
import { confirmDeletion } from "./study-menu.js";

const POLL_MILLISECONDS = 1500;

function row(study) {
  if (study.problem) {
    return h("li.study-row", h("strong", study.name), h("span.hint", study.problem),
      h("button", { type: "button", onclick: () => confirmDeletion(study) }, "Delete"));
  }
  const scored = study.scored === null ? counted(study.texts, "row") : `${counted(study.scored, "text")} scored`;
  const state = { draft: "Not scored yet", scoring: "Being scored", scored };
  const day = new Date(study.created).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return h("li", h("a.study-row", { href: `#/studies/${study.id}`, id: `study-${study.id}` },
    h("strong", h("bdi", study.name)), h(`span.badge.${study.state}`, state[study.state]), h("span.hint", day)));
}

function whereKept(about) {
  if (about.folder) return ["Your texts stay on this computer, in ", h("code", about.folder), "."];
  return `Only this browser can reach these studies. The server deletes them when it stops, or after ${
    counted(about.minutes_kept, "minute")} without use. To keep one, export it.`;
}

export async function studies({ about, signal }) {
  let listed = await ask("studies");
  const list = h("ul.card.studies", listed.map(row));
  async function watch() {
    while (listed.some(({ state }) => state === "scoring") && (await pause(POLL_MILLISECONDS), !signal.aborted)) {
      listed = await ask("studies").catch(() => listed);
      put(list, listed.map(row));
    }
  }
  watch();
  return h("div.narrow",
    h("h1", "Studies"),
    h("p.lead", "Find the human values in survey answers, interviews or speeches, and see how groups differ."),
    dropZone({ about, onadded: (id) => signal.aborted || go(`#/studies/${id}`) },
      h("h2", "Drop files here to start a study"),
      h("p.hint", "A table of texts (Excel, CSV, SPSS, Stata and others), documents with a text each " +
        "(Word, PDF, plain text), or a study that you exported.")),
    h("h2", "Your studies"),
    listed.length ? list : empty("You have no study yet.",
      h("p", "Drop a file above, or first ", h("a", { href: "#/text" }, "try one text"), ".")),
    h("p.hint", whereKept(about)));
}
