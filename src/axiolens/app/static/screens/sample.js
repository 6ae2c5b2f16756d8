// Drawing a sample, making it larger, and discarding it.
import { ask } from "../lib/api.js";
import { field, labels, levelChoice, select, several } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h, put } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { problems } from "../lib/states.js";
import { columnsFor, makesGroups } from "./question.js";

const USUAL_SIZE = 300, USUAL_GROWTH = 100;
const number = (id, value, min, max) => h("input", { id, type: "number", required: true, value, min, max });

export function drawForm({ route, table }, refresh) {
  const problem = problems(), groups = h("div");
  const size = number("size", Math.min(USUAL_SIZE, table.scored), 2, table.scored), seed = number("seed", 1, 0, 1e9);
  const level = select("level", table.levels.map(levelChoice), table.levels[0].name);
  let by;
  function setGroups(columns) {
    by = columns;
    put(groups, several("by", columnsFor(table, makesGroups, "With a few groups"), by, setGroups,
      { none: "No groups", more: "Cross with another column…", hint: "Each group then gives equally many texts, so that small ones have enough." }));
  }
  setGroups([]);
  const onsubmit = problem.handler(async () => {
    await ask(`${route}/sample`, { json: { size: size.valueAsNumber, seed: seed.valueAsNumber, level: level.chosen(), by } });
    await refresh();
    document.getElementById("coder-name").focus();
  });
  return h("form.card", { onsubmit }, h("h2", "Draw a sample"),
    h("p", "The model may be biased on your texts. When people code a random sample, the findings can be corrected for that."),
    field(labels.size, size, "It can grow later, and coders may stop early."),
    field(labels.level, level, "Fewer values are quicker to code. Findings are corrected at this level."),
    groups, field(labels.seed, seed, "The same seed draws the same texts."),
    problem, h("button.primary", "Draw the sample"));
}

export function sampleCard({ route, table }, { draw, codebook, noun, for_all_waves: forAll }, refresh) {
  function grow() {
    const size = number("size", forAll ?? Math.min(draw.size + USUAL_GROWTH, table.scored), draw.size + 1, table.scored);
    const content = field(labels.size, size, "The texts that were drawn, and their codes, stay.");
    confirmThen({ title: "Make the sample larger", content, verb: "Draw" }, () =>
      ask(`${route}/sample`, { json: { ...draw, size: size.valueAsNumber } }).then(() => refresh()));
  }
  function discard() {
    const content = h("p", "This removes the sample with its coders and codes. You can take that back in the history, until you draw another.");
    confirmThen({ title: "Discard the sample?", content, verb: "Discard the sample", danger: true }, () =>
      ask(`${route}/sample`, { method: "DELETE" }).then(() => refresh()));
  }
  return h("section.card", h("h2", "The sample"),
    h("p", `${counted(draw.size, "text")}, drawn at random with the seed ${draw.seed}`,
      draw.by.length > 0 && ` from each group by ${draw.by.join(" and ")}`, `, to be coded for ${counted(codebook.length, noun)}.`),
    forAll && h("p.warning", `Texts have been added since it was drawn, so it cannot correct findings about them. Draw ${
      counted(forAll - draw.size, "more text")} to make it a random sample of the whole study again.`),
    h("div.actions",
      draw.size < table.scored && h("button", { type: "button", id: "grow", onclick: grow }, "Draw more texts"),
      h("button.plain", { type: "button", onclick: discard }, "Discard")));
}
