// The list of studies, and the way to start one.
import { go } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty } from "../lib/states.js";
import { dropZone } from "../parts/drop.js";
import { confirmDeletion } from "./study-menu.js";

function row(study) {
  if (study.problem) {
    return h("li.study-row", h("strong", study.name), h("span.hint", study.problem),
      h("button", { type: "button", onclick: () => confirmDeletion(study) }, "Delete"));
  }
  const state = { draft: "Not scored yet", scoring: "Being scored", scored: counted(study.texts, "text") };
  const day = new Date(study.created).toLocaleDateString("en-GB", { dateStyle: "medium" });
  return h("li", h("a.study-row", { href: `#/studies/${study.id}` },
    h("strong", h("bdi", study.name)), h(`span.badge.${study.state}`, state[study.state]), h("span.hint", day)));
}

function whereKept(about) {
  if (about.folder) return ["Your texts stay on this computer, in ", h("code", about.folder), "."];
  return `Only this browser can reach these studies. The server deletes them when it stops, or after ${
    counted(about.minutes_kept, "minute")} without use. To keep one, export it.`;
}

export async function studies({ about, signal }) {
  const listed = await ask("studies");
  return h("div.narrow",
    h("h1", "Studies"),
    h("p.lead", "Find the human values in survey answers, interviews or speeches, and see how groups differ."),
    dropZone({ about, onadded: (id) => signal.aborted || go(`#/studies/${id}`) },
      h("h2", "Drop files here to start a study"),
      h("p.hint", "A table of texts (Excel, CSV, SPSS, Stata and others), documents with a text each " +
        "(Word, PDF, plain text), or a study that you exported.")),
    h("h2", "Your studies"),
    listed.length ? h("ul.card.studies", listed.map(row)) : empty("You have no study yet.",
      h("p", "Drop a file above, or first ", h("a", { href: "#/text" }, "try one text"), ".")),
    h("p.hint", whereKept(about)));
}
