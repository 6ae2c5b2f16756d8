// The texts on which coders differ. Each decision is saved as it is made.
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, whole } from "../lib/format.js";
import { empty, problems } from "../lib/states.js";
import { openCodebook, toCode } from "../parts/codebook.js";

const EITHER = [["yes", "It is there"], ["no", "It is not"], [null, "Undecided"]];
const APART = [["appeal", "Appealed to"], ["opposed", "Opposed"], ["no", "Neither"], [null, "Undecided"]];
const VOTES = { yes: "Yes", appeal: "Yes", opposed: "Opposed", no: "No" };
const AT_A_TIME = 30;

export async function settling({ route }) {
  const back = h("a.button", { href: `#/${route}/coding` }, "Back to coding");
  const overview = await ask(`${route}/coding`), texts = overview.coders ? await ask(`${route}/disputes`) : [];
  if (!texts.length) return empty("The coders differ on no text.", h("p", back));
  const left = h("p.hint", { role: "status" }), list = h("ul.stack");

  function count() {
    const open = texts.filter(({ disputes, settled }) => Object.keys(disputes).some((value) => (settled[value] ?? null) === null));
    left.textContent = `Settled: ${whole(texts.length - open.length)} of ${counted(texts.length, "text")}. Each decision is saved at once.`;
  }

  function question(text, value, votes, problem) {
    const { id, position, settled } = text, answers = overview.directions ? APART : EITHER;
    const show = () => buttons.forEach((button, i) => (button.ariaPressed = String(answers[i][0] === (settled[value] ?? null))));
    const buttons = answers.map(([mark, label]) => h(mark === null ? "button.small.undecided" : "button.small", { type: "button", onclick: problem.handler(async () => {
      await ask(`${route}/disputes`, { json: { text: id, value, mark, seen: settled[value] } });
      settled[value] = mark;
      show();
      count();
    }) }, label));
    show();
    return h("div.dispute", { role: "group", "aria-label": `${value} in text ${position ?? id}` },
      h("div", h("strong", value), h("p.hint", overview.codebook.find(({ name }) => name === value)?.description),
        h("p.hint", Object.keys(VOTES).filter((mark) => votes[mark]).map((mark) => `${VOTES[mark]}: ${votes[mark].join(", ")}.`).join(" "))),
      h("div.actions", buttons));
  }

  function extend() {
    for (const text of texts.slice(list.children.length, list.children.length + AT_A_TIME)) {
      const problem = problems();
      list.append(h("li.card", h("h3", text.position ? `Text ${text.position}` : "A chosen text"), toCode(text),
        Object.entries(text.disputes).map(([value, by]) => question(text, value, by, problem)), problem));
    }
    more.hidden = list.children.length === texts.length;
  }

  const more = h("button", { type: "button", onclick: extend }, "Show more texts");
  extend();
  count();
  return h("div.stack.narrow",
    h("div.card-head", h("div", h("h2", "Settle disagreements"), left),
      h("div.actions", h("button", { type: "button", onclick: () => openCodebook(overview) }, "Codebook"), back)),
    list, more);
}
