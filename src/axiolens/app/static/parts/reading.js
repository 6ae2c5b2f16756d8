// One text with its values. Any value can be opened, to see its evidence and what its score means.
import { h, marked, put } from "../lib/dom.js";
import { counted, score } from "../lib/format.js";
import { circle } from "./circle.js";
import { passagesOf, strip } from "./passages.js";

const MOST_PASSAGES_OF_A_SHORT_TEXT = 3, LONGEST_WHOLE = 1500;

function meaning(value, read, long) {
  const scale = !read.calibrated ? "This model's scores rank texts, and are not probabilities."
    : long ? "A long text's score is the mean of its passages', so it says how much of the text draws on the value."
    : "It is the model's estimate of the chance that people would mark this value here.";
  const said = `The score is ${score(value.score)}, on a scale from 0 to 1. ${scale}`;
  if (long) return `${said} A passage has the value if it reaches the threshold of ${score(value.threshold)}.`;
  if (read.by_members) return `${said} At this level, a value counts as found when one of its parts is found.`;
  if (value.is_opposed) return `${said} The text opposes this value more than it appeals to it, so the value does not count as found.`;
  const threshold = `this value's threshold of ${score(value.threshold)}`;
  const verdict = !value.found ? `It is under ${threshold}, so the value does not count as found.`
    : value.score >= value.threshold ? `It reaches ${threshold}, so the value counts as found.`
    : `It is under ${threshold}, but one part states the value so clearly that it counts as found.`;
  return `${said} ${verdict} Each value's threshold was set when the model was trained.`;
}

function conclusionOf(value, read) {
  const known = typeof value.alone === "number";
  const decides = known && value.found && value.alone < Math.min(value.threshold, value.score);
  // Several of its words may each be enough, and then leaving out one changes nothing.
  const spans = decides && !value.in_conclusion.length ? [[0, Array.from(read.conclusion).length]] : value.in_conclusion ?? [];
  return [
    h("h4", `The conclusion that it argues ${read.stance === "against" ? "against" : "for"}`),
    h("blockquote.conclusion", { dir: "auto" }, marked(read.conclusion, spans)),
    known && h(decides ? "p.warning" : "p.hint", decides && "This value comes from the conclusion. ",
      `Without the conclusion, the text scores ${score(value.alone)}.`),
  ];
}

function stance(value, read) {
  if (typeof value.opposed !== "number") return null;
  const parts = { Upheld: Math.max(0, value.score - value.threatened), Threatened: value.threatened, Opposed: value.opposed };
  return [
    h("dl.directions", Object.entries(parts).map(([name, part]) => h("div", h("dt", name), h("dd", score(part))))),
    h("p.hint", "Upheld and threatened are both appeals, and make up the score. Opposition is no part of it."),
    value.is_opposed && value.against.length > 0 && (read.text.length > LONGEST_WHOLE
      ? [h("h4", "Where it is opposed"), value.against.slice(0, 3).map((span) => h("blockquote.against", { dir: "auto" }, Array.from(read.text).slice(...span).join("")))]
      : [h("h4", "Where it is opposed"), h("blockquote.against", { dir: "auto" }, marked(read.text, value.against))]),
  ];
}

function evidence(value, read, long) {
  return [
    h("h3", value.name), h("p", value.description),
    h("p.hint", meaning(value, read, long)),
    stance(value, read),
    long ? passagesOf(value, read) : !(value.is_opposed && value.against?.length) && [
      h("h4", !value.words.length ? "The text" : read.passages ? "The words that raise the score most" : "Where it was found"),
      h("blockquote.evidence", { dir: "auto" }, marked(read.text, value.words)),
    ],
    read.conclusion && conclusionOf(value, read),
  ];
}

export function reading(read, { first, circle: withCircle = false }) {
  if (read.unscored) return h("p.warning.reading", read.unscored);
  const long = read.passages?.length > MOST_PASSAGES_OF_A_SHORT_TEXT;
  const values = read.values.map((value, i) => ({ ...value, ...read.about[i] }));
  const ranked = [...values].sort((a, b) => b.score - a.score), reached = (value) => value.passages.filter((part) => part >= value.threshold).length;
  // In a long text a value counts wherever a passage has it, or the list would belie its own figures.
  const found = ranked.filter((value) => value.found || (long && reached(value) > 0));
  const opposed = ranked.filter((value) => value.is_opposed && !found.includes(value));
  const panel = h("div.opened"), buttons = new Map();

  function open(value) {
    for (const [other, button] of buttons) button.ariaPressed = String(other === value);
    put(panel, h(`div.family-${value.family}`, evidence(value, read, long)));
  }

  function row(value) {
    const onclick = () => {
      open(value);
      panel.scrollIntoView({ block: "nearest" });
    };
    const meter = h("span.meter", { "--score": value.score, "--threshold": read.by_members ? -1 : value.threshold });
    buttons.set(value, h(`button.value.family-${value.family}`, { type: "button", onclick },
      h("span", value.name, value.is_opposed && h("span.badge.opposed", "opposed", "opposed" in value && ` ${score(value.opposed)}`),
        value.found && 2 * value.threatened > value.score && h("span.badge", "threatened"),
        long && h("small", `in ${reached(value)} of ${counted(read.passages.length, "passage")}`)),
      h("data", { value: value.score }, score(value.score)), long ? strip(value, read) : meter));
    return h("li", buttons.get(value));
  }

  const opening = values.find(({ name }) => name === first) ?? found[0] ?? opposed[0] ?? ranked[0];
  const others = ranked.filter((value) => !found.includes(value) && !opposed.includes(value));
  const list = h("div",
    h("p.found", { role: "status" }, found.length ? `${counted(found.length, "value")} found${long ? " in its passages" : ""}` : "No value found"),
    long && h("p.hint", "Each strip runs from the text's start to its end, and is tallest where the value is."),
    read.left_out > 0 && h("p.hint", `${counted(read.left_out, "passage")} could not be scored.`),
    found.length > 0 && h("ul.values", found.map(row)),
    opposed.length > 0 && [h("p.found", `${counted(opposed.length, "value")} opposed`), h("ul.values", opposed.map(row))],
    others.length > 0 && h("details", { open: others.includes(opening) }, h("summary", "The other values"), h("ul.values", others.map(row))));
  open(opening);
  return h("div.reading", list, h("div", panel, withCircle && read.circle && circle(values, read.circle)));
}
