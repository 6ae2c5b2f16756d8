// A study's waves, and the way to add one.
import { go, showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { pause, problems } from "../lib/states.js";
import { dropZone } from "../parts/drop.js";
import { confirmDeletion, rename, scoreAgain } from "./study-menu.js";

const STATES = { draft: "is not scored yet", scoring: "is being scored" };
const POLL_MILLISECONDS = 1500;

export const unfinishedWaves = ({ waves }) => waves.filter(({ state }) => state !== "scored").map(({ id, wave, state }) =>
  h("p.warning", h("a", { href: `#/studies/${id}` }, h("bdi", wave)), ` ${STATES[state]}, so its texts are not here.`));

// A wave's texts join the study as soon as they are scored, so the screen must follow.
export async function watchWaves({ study, route, signal }, changed) {
  const underWay = ({ waves = [] }) => waves.filter(({ state }) => state === "scoring").length;
  let before = study;
  while (underWay(before) && (await pause(POLL_MILLISECONDS), !signal.aborted)) {
    const now = await ask(route).catch(() => before);
    if (now.waves && underWay(now) !== underWay(before) && !signal.aborted) changed(now);
    before = now;
  }
}

export async function waves({ study, route, about, signal }) {
  const { installed } = await ask(`${route}/model`), problem = problems();
  const button = (style, label, onclick, about) => h(style, { type: "button", "aria-label": about && `${label} ${about}`, onclick }, label);

  function row({ id, wave: name, state, scored, texts, files }, i) {
    const count = scored === null ? counted(texts, "row") : `${counted(scored, "text")} scored`;
    return h("li",
      h("div", h("strong", h("bdi", name)), h("p.hint", state === "scored" ? count : `It ${STATES[state]}`, ". From ", h("bdi", files.join(", ")))),
      h("div.actions", state !== "scored" && h("a.button.primary", { href: `#/studies/${id}` }, "Open"),
        button("button.plain", "Rename", () => rename({ id, name }, "wave"), name),
        i > 0 && button("button.plain", "Remove", () => confirmDeletion({ id, name, whole: study }), name)));
  }

  const sameFiles = problem.handler(async () => go(`#/studies/${(await ask(`${route}/waves`, { method: "POST" })).id}`));
  const adding = installed ? [
    dropZone({ about, study: study.id, onadded: (id) => (signal.aborted ? showAgain() : go(`#/studies/${id}`)) },
      h("p.hint", "Only the new texts are scored, with this study's model and settings. Your codes stay.")),
    Object.keys(study.files).some((name) => /\.(xls[xmb]?|ods)$/i.test(name)) &&
      h("p", button("button", "Use another sheet of this study's workbook", sameFiles)),
  ] : [
    h("p.warning", "The model that scored this study is no longer installed, and the scores of two models cannot be compared. " +
      "To add texts, first score all of them again. That makes a copy of this study with all its codes."),
    button("button.primary", "Score all again", problem.handler(() => scoreAgain(study))),
  ];
  return h("div.stack.narrow",
    h("section.card", h("h2", "Add a wave of texts"), adding, problem),
    h("section.card", h("h2", "Waves"), h("ul.listed.waves", study.waves.map(row)),
      study.waves.length > 1 && h("p.hint", "To compare them, choose the column “wave” under ", h("a", { href: `#/${route}/findings` }, "Findings"), ".")));
}
