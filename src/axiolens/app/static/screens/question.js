// Every option of a profile, as a control.
import { chip, columnChoice, field, labels, levelChoice, select, several, tick } from "../lib/controls.js";
import { h, put } from "../lib/dom.js";

const SIGNS = [["=", "is"], ["!=", "is not"], [">=", "is at least"], ["<=", "is at most"], [">", "is above"], ["<", "is below"]];
const STEPS = [[null, "To suit the dates"], ["year", "Years"], ["quarter", "Quarters"], ["month", "Months"], ["day", "Days"]];
const ORDERS = [[null, "Find it from the dates"], ["dmy", "Day first"], ["mdy", "Month first"]];
const LESS_USED = ["trend", "over", "cluster", "weights", "centre"], MOST_TO_NAME = 12;
export const DIRECTIONS = [[null, "Any appeal"], ["upheld", "Upheld"], ["threatened", "Threatened"], ["opposed", "Opposed"]];

// Likely columns come first, and no column is ruled out.
export function columnsFor(table, isLikely, title) {
  const part = (wanted) => table.columns.filter((column) => Boolean(isLikely(column)) === wanted).map(columnChoice);
  return [{ group: title, choices: part(true) }, { group: "Other columns", choices: part(false) }];
}

export const makesGroups = ({ name, entries, repeats }) => repeats && entries?.length > 1 && entries.length <= 30 && !["words", "status"].includes(name);

// Several = on one column are alternatives.
function alternatives(where) {
  const parts = new Map();
  for (const condition of where) {
    const key = condition.match(/^([^<>!=]*)=/)?.[1] ?? condition;
    parts.set(key, [...(parts.get(key) ?? []), condition]);
  }
  return [...parts.values()];
}

export const conditionsInWords = (where) => alternatives(where).map((own) => own.join(" or ")).join(", and ");
export const conditionChips = (where = [], onchange) => alternatives(where).map((own, i) => own.map((condition, j) =>
  [(i > 0 || j > 0) && h("li.hint", j ? "or" : "and"), chip(condition, () => onchange(where.filter((other) => other !== condition)))]));

function newCondition(table, onadd) {
  const rest = h("div.condition");
  function draw(name, sign = "=") {
    const { entries } = table.columns.find((column) => column.name === name) ?? {};
    const entry = entries && sign.match(/^!?=$/)
      ? select("where-entry", [...entries.map((text) => [text, text]), ["", "(missing)"]], entries[0])
      : h("input", { id: "where-entry", dir: "auto", required: true, placeholder: sign.match(/[<>]/) && "30, or 2021-03-31" });
    const signs = select("where-sign", SIGNS, sign, (other) => draw(name, other));
    signs.ariaLabel = "Comparison";
    entry.ariaLabel = "Entry";
    function onsubmit(event) {
      event.preventDefault();
      list.focus();
      onadd(`${name}${sign}${entry.chosen?.() ?? entry.value}`);
    }
    put(rest, name && h("form", { onsubmit }, signs, entry, h("button.small", "Add the condition")));
  }
  const list = select("where", [[null, "Add a condition…"], ...table.columns.map(columnChoice)], null, draw);
  return [field(labels.where, list), rest];
}

const chips = (texts, onchange) => texts.length > 0 &&
  h("ul.chips", texts.map((text) => chip(text, () => onchange(texts.filter((other) => other !== text)))));

// A few entries get a box each for their new name. Many get one box for their bands.
function recoding(rules, table, onchange) {
  const rest = h("div.condition");
  function draw(name) {
    const { entries } = table.columns.find((column) => column.name === name) ?? {};
    const few = entries?.length <= MOST_TO_NAME;
    const boxes = few ? entries.map((_, i) => h("input", { id: `recode-${i}`, dir: "auto", pattern: "[^;=]*" }))
      : [h("input", { id: "recode-rules", dir: "auto", required: true })];
    function onsubmit(event) {
      event.preventDefault();
      const named = few ? boxes.map(({ value }, i) => value.trim() && `${value.trim()}=${entries[i]}`).filter(Boolean).join("; ") : boxes[0].value;
      list.focus();
      onchange([...rules.filter((rule) => !rule.startsWith(`${name}:`)), ...(named ? [`${name}: ${named}`] : [])]);
    }
    put(rest, name && h("form", { onsubmit },
      few ? [h("p.hint", "Entries with the same new name become one group."), h("div.renaming", boxes.map((box, i) => field(h("bdi", entries[i]), box)))]
        : field("Names and their entries", boxes[0], "Such as: Young=..29; Middle=30..59; Old=60.."),
      h("button.small", "Use these names")));
  }
  const list = select("recode", [[null, "Choose a column…"], ...table.columns.map(columnChoice)], null, draw);
  return [field(labels.recode, list), rest, chips(rules, onchange)];
}

function missingCodes(codes, onchange) {
  const box = h("input", { id: "missing", dir: "auto", required: true });
  function onsubmit(event) {
    event.preventDefault();
    onchange([...new Set([...codes, box.value.trim()])]);
  }
  return [h("form", { onsubmit }, field(labels.missing, box, "Such as 999. Press Enter after each.")), chips(codes, onchange)];
}

function correction(asked, table, route, change) {
  if (!table.coded_level) {
    return h("p.hint", "These figures are the model's alone. ",
      h("a", { href: `#/${route}/coding` }, "Code a sample"), " to correct them.");
  }
  const toggle = (coded) => change({ coded, precision: null, ...(coded && { level: table.coded_level }) });
  const points = [[null, "The usual ± 5 points"], ...[1, 2, 3, 4, 7.5, 10].map((n) => [n, `± ${n} ${n === 1 ? "point" : "points"}`])];
  return [
    tick("coded", labels.coded, asked.coded, toggle, "Takes out the model's bias on your texts."),
    asked.coded && field(labels.precision, select("precision", points, asked.precision, (precision) => change({ precision })),
      "The table of accuracy then says how many more texts to code."),
  ];
}

export function questionForm(asked, table, route, change, before) {
  const set = (name) => (value) => change({ [name]: value });
  const list = (name, choices, hint) => field(labels[name], select(name, choices, asked[name], set(name)), hint);
  const column = (name, choices, hint, none = "None") => list(name, [[null, none], ...choices], hint);
  const all = table.columns.map(columnChoice), numbers = columnsFor(table, ({ numeric }) => numeric, "Numbers");
  const where = asked.where ?? [];
  const levels = table.levels.filter(({ name }) => !asked.coded || name === table.coded_level);
  const [naming, design] = before.querySelectorAll("details");
  const open = design?.open ?? LESS_USED.some((name) => asked[name]);

  return [
    several("by", columnsFor(table, makesGroups, "With a few groups"), asked.by ?? [], set("by"),
      { none: "No groups", more: "Cross with another column…" }),
    (asked.by || asked.trend || asked.over) && several("adjust", all, asked.adjust ?? [], set("adjust"),
      { none: "Nothing", more: "And another column…", hint: "Compare texts that are alike in this, such as age." }),
    newCondition(table, (condition) => change({ where: [...new Set([...where, condition])] })),
    where.length > 0 && h("ul.chips", conditionChips(where, (rest) => {
      document.getElementById("where").focus();
      change({ where: rest });
    })),
    list("level", levels.map(levelChoice), asked.coded && "The level at which the sample was coded."),
    table.directions && list("direction", DIRECTIONS),
    correction(asked, table, route, change),
    h("details", { open: naming?.open ?? Boolean(asked.recode || asked.missing) }, h("summary", "Names of groups, and missing codes"),
      recoding(asked.recode ?? [], table, set("recode")),
      missingCodes(asked.missing ?? [], set("missing"))),
    h("details", { open }, h("summary", "Trends, time and survey design"),
      column("trend", numbers, "How each value goes with a number, such as age."),
      column("over", all, "A column of dates or years."),
      asked.over && [list("period", STEPS), list("date_order", ORDERS, "For dates such as 03/04/2020.")],
      column("weights", numbers),
      column("cluster", [["none", "Only each respondent's or document's"], ...all],
        "Such as a speaker's texts, which are not independent.", "Find repeating ids and copies"),
      tick("centre", labels.centre, asked.centre, set("centre"), "Shows priorities, however much a text says.")),
  ];
}
