// What the texts are like, and what follows from that: their languages, the model, and who interviews.
import { labels, tick } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { whole } from "../lib/format.js";

const MOST_LANGUAGES = 6;
const total = (languages) => languages.reduce((sum, { texts }) => sum + texts, 0);

// What to say if the model cannot read most of the texts.
export function remnant({ languages = [], estimated }) {
  const read = total(languages.filter((language) => language.read)), all = total(languages);
  return 2 * read < all &&
    `This model would score only ${estimated ? "about " : ""}${whole(read)} of ${whole(all)} texts, which is too few to stand for them.`;
}

export function languagesAndModel(seen, change) {
  const { languages, estimated, advice } = seen;
  if (!languages?.length) return null;
  const named = languages.slice(0, MOST_LANGUAGES).map(({ name, texts, read }) => `${whole(texts)} in ${name}${read ? "" : " (not read by this model)"}`);
  const rest = total(languages.slice(MOST_LANGUAGES)), few = remnant(seen);
  return [
    h("p", { id: "languages" }, estimated ? "Texts with an answer, estimated from a random part: " : "Texts with an answer: ", named.join(", "),
      rest > 0 && `, ${whole(rest)} in other languages`, "."),
    few && h("p.warning", few),
    advice && h("div.advice", h("p", `We recommend the model “${advice.model}”${advice.said}`),
      advice.here ? h("button.small", { type: "button", onclick: () => change({ model: advice.model, level: null }) }, `Use “${advice.model}”`)
        : h("p.hint", "This server does not have it, but the app on your own computer does.")),
  ];
}

export const isUnanswered = (seen, setup) => seen.without_interviewer > 0 && !setup.interviewer.length;

export function speakers(seen, setup, change) {
  if (!seen.speakers?.length) return null;
  const asking = new Set(seen.speakers.filter(({ interviewer }) => interviewer).map(({ name }) => name));
  const toggle = (name) => (on) => {
    asking[on ? "add" : "delete"](name);
    change({ interviewer: ["", ...asking] }); // "" says that nobody else interviews
  };
  return h("fieldset", { id: "interviewer" }, h("legend", `${labels.interviewer}?`),
    h(isUnanswered(seen, setup) ? "p.warning" : "p.hint", "Tick each speaker who only asks. Their words are left out of the findings."),
    h("div.ticks", seen.speakers.map(({ name, share, asks }, i) =>
      tick(`speaker-${i}`, `${name}: ${Math.round(100 * share)}% of the words${asks ? ", asks the most questions" : ""}`, asking.has(name), toggle(name)))));
}
