// The options of reading and scoring. Only those that these files can use are shown.
import { columnChoice, field, labels, levelChoice, select, tick } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { size } from "../lib/format.js";

const same = (value) => [value, String(value)];
const AUTOMATIC = [null, "Find it from the file"];
const OTHER_COLUMNS = { text_column: null, conclusion_column: null, stance_column: null };
const MODELS = { default: "quick", accurate: "slower, a little better", multilingual: "many languages" };

function modelChoice({ name, download }) {
  const about = [MODELS[name], download && `downloads ${size(download)}`].filter(Boolean).join("; ");
  return [name, about ? `${name} (${about})` : name];
}

function textColumns(columns, ticked, change) {
  const chosen = new Set(ticked);
  const toggle = (name) => (on) => {
    chosen[on ? "add" : "delete"](name);
    change({ text_column: columns.map((column) => column.name).filter((other) => chosen.has(other)) });
  };
  return h("fieldset", h("legend", labels.text_column),
    h("div.ticks", { id: "text_column" }, columns.map((column, i) =>
      tick(`text-${i}`, columnChoice(column)[1], chosen.has(column.name), toggle(column.name)))),
    h("p.hint", "Tick each open question. Other columns come along, to compare groups by."));
}

export function setupForm(setup, seen, about, change, more) {
  const list = (name, choices, { hint, resets, chosen = setup[name] } = {}) =>
    field(labels[name], select(name, choices, chosen, (value) => change({ ...resets, [name]: value })), hint);
  const flag = (name, hint) => tick(name, labels[name], setup[name], (on) => change({ [name]: on }), hint);
  const columns = seen.columns.filter(({ name }) => name.trim());
  const model = about.models.find(({ name }) => name === setup.model);
  const context = (name, options) => list(name, [["", "None"], ...columns.map(columnChoice)],
    { ...options, chosen: setup[name] ?? seen[name] });
  const rereads = { resets: OTHER_COLUMNS };
  const markers = h("input", { id: "missing", value: setup.missing.join("; "), onchange: () =>
    change({ missing: markers.value.split(";").map((marker) => marker.trim()).filter(Boolean) }) });

  return [
    seen.sheets.length > 1 && list("sheet", [AUTOMATIC, ...seen.sheets.map(same)], rereads),
    seen.documents > 0 && seen.tables.length > 0 && list("metadata", [[null, "None"], ...seen.tables.map(same)],
      { ...rereads, hint: "Its rows are joined to the documents by file name." }),
    columns.length > 0 && textColumns(columns, setup.text_column ?? seen.text_column ?? [], change),
    list("per", [["text", "Text"], ["passage", "Passage"]],
      { hint: "Passages suit long texts, and keep the speakers of a transcript apart." }),
    list("model", about.models.map(modelChoice), { resets: { level: null } }),
    h("details", { open: Boolean(more) }, h("summary", "More options"),
      list("encoding", [[null, "Unicode, the usual one"], ...Object.entries(about.choices.encoding)], rereads),
      list("header_rows", [AUTOMATIC, [0, "None"], ...[1, 2, 3, 4, 5].map(same)], rereads),
      list("input_format", [AUTOMATIC, ...about.formats.map(same)], rereads),
      context("conclusion_column", { hint: "What each text argues about, if it is an argument.", resets: { stance_column: null } }),
      context("stance_column", { hint: "Whether it is for or against that." }),
      list("level", model.levels.map(levelChoice), { chosen: setup.level ?? model.main }),
      field(labels.missing, markers, "Such as -99; refused. Put a semicolon between them."),
      flag("score_non_answers", "Such as “don’t know”."),
      flag("any_language", "As if the model could read them. Their scores will mean little.")),
  ];
}
