// What keeps a coder blind. Until they finish, this browser asks before it shows the rest of the study.
import { address, go, showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { confirmThen } from "../lib/dialogs.js";
import { h } from "../lib/dom.js";
import { counted, whole } from "../lib/format.js";
import { browserMemory } from "../lib/memory.js";
import { empty } from "../lib/states.js";

export const setCoding = (route, name) => browserMemory.set(`coding ${route}`, name);
export const noSuchCoder = (route) =>
  [h("h1", "Coding"), empty("This study has no such coder.", h("a", { href: `#/${route}/coding` }, "See who codes"))];

export const temporary = (about) => !about.folder && h("p.warning.temporary",
  `Codes on this server are temporary. It deletes the study when it stops, or after ${counted(about.minutes_kept, "minute")} without use. `,
  "Download your sheet, or export the study, before you leave.");

export const coderHead = ({ about }, name, ...actions) =>
  [h("div.study-head.blind", h("h1", "Coding as ", h("bdi", name)), h("div.actions", actions)), temporary(about)];

// The screen between two sittings, or null if nobody in this browser is half finished.
export async function paused(context) {
  const { route, path, query } = context, stopped = path[2] === "paused";
  const name = stopped ? query.get("coder") : browserMemory.get(`coding ${route}`);
  const overview = name && await ask(`${route}/coding`);
  const own = overview?.draw && overview.coders.find((coder) => coder.name === name);
  const open = () => {
    setCoding(route, null);
    stopped ? go(`#/${route}/coding`) : showAgain();
  };
  if (!own || own.next > overview.draw.size) {
    setCoding(route, null);
    return null;
  }
  const to = (part, coder) => ({ href: address(`${route}/${part}`, { coder }) });
  const others = overview.coders.filter((coder) => coder !== own);
  const content = h("p", `The study shows the model's scores and everyone's codes. If ${name} sees them before the last text, the codes are no longer independent.`);
  return [
    coderHead(context, name),
    h("section.card.waiting",
      h("h2", `${whole(own.coded)} of ${counted(overview.draw.size, "text")} are coded and saved`),
      h("p", "The findings and other people's codes stay hidden until you have finished. You may close this page."),
      h("div.actions", h("a.button.primary", to("code", name), "Go on coding"), own.coded > 0 && h("a.button", to("review", name), "Review")),
      others.length > 0 && h("p.hint", "Or code as ", others.map((coder, i) => [i > 0 && ", ", h("a", to("code", coder.name), h("bdi", coder.name))]), "."),
      h("p", h("button.plain", { type: "button", onclick: () => confirmThen({ title: "Open the whole study?", content, verb: "Open the study" }, open) },
        "I run this study"), h("a.hint", { href: "#/" }, "All studies"))),
  ];
}
