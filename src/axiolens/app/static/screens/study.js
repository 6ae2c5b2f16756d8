// The frame of a study, and which of its screens goes inside.
import { note, showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h, put } from "../lib/dom.js";
import { load, problems } from "../lib/states.js";
import { teach } from "./codebook-teach.js";
import { codebook, outdated } from "./codebook.js";
import { paused } from "./coder-frame.js";
import { review } from "./coder-review.js";
import { coder } from "./coder.js";
import { coding } from "./coding.js";
import { findings } from "./findings.js";
import { history } from "./history.js";
import { importing } from "./import.js";
import { progress } from "./progress.js";
import { settling } from "./settling.js";
import { studyMenu } from "./study-menu.js";
import { texts } from "./texts.js";
import { unfinishedWaves, watchWaves, waves } from "./waves.js";

const TABS = { findings: "Findings", texts: "Texts", coding: "Coding", codebook: "Codebook" };
const SCREENS = { findings, texts, coding, codebook, settle: settling, history, waves, paused: coding };

export async function study(given) {
  const [, id = "none", asked] = given.path, route = `studies/${id}`;
  const context = { ...given, route, study: await ask(route) };
  const { name, state, whole } = context.study;
  if (whole && state === "scored") {
    note(`#/studies/${whole.id}/waves`, { replace: true });
    return showAgain();
  }
  // A coder sees nothing of the study but its texts.
  if (state === "scored") {
    const blind = await (asked === "code" ? coder : asked === "review" ? review : asked === "teach" ? teach : paused)(context);
    if (blind) return blind;
  }

  const part = Object.hasOwn(SCREENS, asked) ? asked : "findings", tab = Object.hasOwn(TABS, part) ? part : part !== "waves" && "coding";
  const problem = problems(), inside = h("div");
  load(inside, given.signal, async () => {
    if (state === "draft") return importing(context);
    if (state === "scoring") return progress(context);
    return SCREENS[part]({ ...context, table: await ask(`${route}/table`) });
  });
  const unfinished = h("div", state === "scored" && part !== "waves" && unfinishedWaves(context.study));
  // The other screens have forms, which would lose what is typed.
  watchWaves(context, (now) => (["findings", "texts", "waves"].includes(part) ? showAgain() : put(unfinished, unfinishedWaves(now))));
  return [
    h("div.study-head", h("h1", whole && [h("a", { href: `#/studies/${whole.id}/waves` }, h("bdi", whole.name)), ": "], h("bdi", name)), studyMenu(context.study, problem)),
    problem,
    state === "scored" && h("nav.tabs", { "aria-label": "Study" }, Object.entries(TABS).map(([key, label]) =>
      h("a", { href: `#/${route}/${key}`, "aria-current": key === tab && "page" }, label))),
    unfinished,
    state === "scored" && part !== "codebook" && outdated(context),
    inside,
  ];
}
