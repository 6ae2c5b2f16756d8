// The options of scoring. Only those that these files can use are shown.
import { columnChoice, field, labels, levelChoice, select, tick } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { duration, size } from "../lib/format.js";

export const OTHER_COLUMNS = { text_column: null, conclusion_column: null, stance_column: null, renamed: {} };
const MODELS = { default: "quick", accurate: "to publish with", multilingual: "many languages" };
const same = (value) => [value, value];

function textColumns(columns, ticked, change) {
  const chosen = new Set(ticked);
  const toggle = (name) => (on) => {
    chosen[on ? "add" : "delete"](name);
    change({ text_column: columns.map((column) => column.name).filter((other) => chosen.has(other)), renamed: {} });
  };
  return h("fieldset", h("legend", labels.text_column),
    h("div.ticks", { id: "text_column" }, columns.map((column, i) =>
      tick(`text-${i}`, columnChoice(column)[1], chosen.has(column.name), toggle(column.name)))),
    h("p.hint", "Tick each open question. Other columns come along, to compare groups by."));
}

// Which of the study's questions and columns each of a new wave's is.
function matches(setup, texts, columns, earlier, change) {
  const has = (names, name) => names.some((other) => other.toLowerCase() === name.toLowerCase());
  const match = (none, choices) => (name, i) => field(`“${name}” is`, select(`match-${none.length}-${i}`, [["", none], ...choices.map(same)],
    setup.renamed[name] ?? "", (old) => change({ renamed: { ...setup.renamed, [name]: old } })));
  const own = columns.map(({ name }) => name).filter((name) => !texts.includes(name));
  const added = own.filter((name) => !has(earlier.columns, name)), gone = earlier.columns.filter((name) => !has(own, name));
  return [
    texts.map(match("A new question", earlier.questions)),
    added.length > 0 && gone.length > 0 && h("details", { id: "renamed", open: added.length < 4 },
      h("summary", "Columns with new names"), added.map(match("A new column", gone))),
  ];
}

export function setupForm(setup, seen, about, change) {
  const list = (name, choices, { hint, resets, chosen = setup[name] } = {}) =>
    field(labels[name], select(name, choices, chosen, (value) => change({ ...resets, [name]: value })), hint);
  const flag = (name, hint) => tick(name, labels[name], setup[name], (on) => change({ [name]: on }), hint);
  const columns = (seen.files[0]?.columns ?? []).filter(({ name }) => name.trim()), texts = setup.text_column ?? seen.text_column ?? [];
  const model = about.models.find(({ name }) => name === setup.model), seconds = seen.seconds?.[setup.model];
  const context = (name, options) => list(name, [["", "None"], ...columns.map(columnChoice)],
    { ...options, chosen: setup[name] ?? seen[name] });
  const markers = h("input", { id: "missing", value: setup.missing.join("; "), onchange: () =>
    change({ missing: markers.value.split(";").map((marker) => marker.trim()).filter(Boolean) }) });
  const cost = [seconds > 0 && `It takes about ${duration(seconds)} on this computer.`, model?.download > 0 && `It downloads ${size(model.download)} once.`];

  return [
    seen.documents > 0 && seen.tables.length > 0 && list("metadata", [[null, "None"], ...seen.tables.map(same)],
      { resets: OTHER_COLUMNS, hint: "Its rows are joined to the documents by file name." }),
    columns.length > 0 && textColumns(columns, texts, change),
    seen.earlier ? [
      matches(setup, texts, columns, seen.earlier, change),
      h("p.hint", `The model “${setup.model}” and all settings of scoring are the study's. `, cost[0]),
    ] : [
      list("per", [["text", "Text"], ["passage", "Passage"]], { hint: "Passages suit long texts, and keep the speakers of a transcript apart." }),
      list("model", about.models.map(({ name }) => [name, MODELS[name] ? `${name} (${MODELS[name]})` : name]),
        { resets: { level: null }, hint: cost.filter(Boolean).join(" ") }),
    ],
    h("details", { id: "more" }, h("summary", "More options"),
      context("conclusion_column", { hint: "What each text argues about, if it is an argument.", resets: { stance_column: null } }),
      context("stance_column", { hint: "Whether it is for or against that." }),
      flag("no_totals", "If a respondent is taken for a total or a footnote."),
      !seen.earlier && [
        list("level", model.levels.map(levelChoice), { chosen: setup.level ?? model.main }),
        field(labels.missing, markers, "Such as -99; refused. Put a semicolon between them."),
        flag("score_non_answers", "Such as “don’t know”."),
        flag("any_language", "As if the model could read them. Their scores will mean little."),
      ]),
  ];
}
