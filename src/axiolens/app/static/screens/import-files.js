// Each file as it will be read, with the options that are its own.
import { field, labels, select } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { empty } from "../lib/states.js";
import { scrolling } from "../parts/table.js";
import { OTHER_COLUMNS } from "./import-form.js";

const MOST_COLUMNS = 60, READING = ["input_format", "encoding", "sheet", "skip_rows", "header_rows"];
const AUTOMATIC = [null, "Find it from the file"];
const same = (value) => [value, String(value)];
const upTo = (most) => [AUTOMATIC, [0, "None"], ...Array.from({ length: most }, (_, i) => same(i + 1))];
const readingIn = (setup) => Object.fromEntries(READING.map((name) => [name, setup[name] ?? null]));

function rowsAsRead({ title, columns, rows }, texts) {
  const isText = (i) => texts.includes(columns[i].name);
  const order = [...columns.keys()].sort((a, b) => isText(b) - isText(a)).slice(0, MOST_COLUMNS);
  const style = (i) => ({ class: isText(i) && "text", dir: "auto" });
  return [
    scrolling(`The first rows of ${title}`, h("table.preview",
      h("thead", h("tr", order.map((i) => h("th", { scope: "col" }, style(i),
        columns[i].name.trim() || "(no name)", isText(i) && h("span.badge.scored", "text"),
        columns[i].label && h("small", columns[i].label))))),
      h("tbody", rows.map((row) => h("tr", order.map((i) => h("td", style(i), h("div", row[i])))))))),
    columns.length > MOST_COLUMNS && h("p.hint", `These are ${MOST_COLUMNS} of ${columns.length} columns.`),
  ];
}

export function filesAsRead(seen, setup, { about, study }, change) {
  const encodings = [[null, "Unicode, the usual one"], ...Object.entries(about.choices.encoding).slice(1)];
  const readingOf = (name) => setup.files[name] ?? readingIn(setup);
  const set = (name, fields) => change({
    ...(seen.files.length === 1 && !("encoding" in fields) && OTHER_COLUMNS),
    ...(name ? { files: { ...setup.files, [name]: { ...readingOf(name), ...fields } } } : fields),
  });

  // Among documents, only plain text has an encoding that is not written in it.
  const ownEncodings = () => {
    const plain = Object.keys(study.files).filter((name) => /\.(txt|md|csv|tsv|srt)$/i.test(name));
    return plain.length > 1 && plain.length <= 200 && h("details", { id: "encodings" }, h("summary", "The encoding of each file"),
      h("div.options", plain.map((name, i) => field(name, select(`encoding-of-${i}`, [[null, "As above"], ...Object.entries(about.choices.encoding)],
        setup.files[name]?.encoding, (encoding) => change({ files: { ...setup.files, [name]: { encoding } } }))))));
  };

  function file(own, i) {
    const { name, title, count, rows, sheets } = own, reading = readingOf(name);
    const list = (key, choices) => field(labels[key], select(i ? `${key}-${i}` : key, choices, reading[key], (value) => set(name, { [key]: value })));
    const troubled = seen.problem && (!rows.length || seen.problem.detail.includes(title)) && READING.includes(seen.problem.setting);
    return h("div.file", { role: "group", "aria-label": name || title },
      h("h3", h("bdi", seen.files.length > seen.inputs ? title : name || "The documents"), count !== undefined && h("span.hint", ` ${counted(count, "row")}`)),
      sheets.length > 1 ? h("div.options", list("sheet", [AUTOMATIC, ...sheets.map(same)]))
        : !sheets.length && (reading.sheet || seen.problem?.setting === "sheet") && // the name of a list in a JSON file
          field(labels.sheet, h("input", { id: `sheet-${i}`, value: reading.sheet, onchange: ({ target }) => set(name, { sheet: target.value.trim() || null }) })),
      rows.length ? rowsAsRead(own, own.text_column ?? setup.text_column ?? []) : empty("There are no rows to show yet."),
      h("details", { id: `reading-${i}`, open: Boolean(troubled) }, h("summary", "Encoding, header and format"),
        h("div.options", list("encoding", encodings), list("skip_rows", upTo(20)), list("header_rows", upTo(5)),
          list("input_format", [AUTOMATIC, ...about.formats.map(same)])),
        !name && ownEncodings()));
  }

  return [seen.files.map(file), seen.inputs > seen.files.length && h("p.hint", `These are ${seen.files.length} of ${seen.inputs} tables.`)];
}
