// The texts behind the findings, a page at a time.
import { address, note, objectIn, withoutBlanks } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { chip, field, labels, levelChoice, select, tick } from "../lib/controls.js";
import { h, marked, put } from "../lib/dom.js";
import { counted, score, whole } from "../lib/format.js";
import { empty, load } from "../lib/states.js";
import { pager } from "../parts/pager.js";
import { reading } from "../parts/reading.js";
import { askedIn } from "./findings.js";
import { DIRECTIONS, conditionChips, conditionsInWords, makesGroups } from "./question.js";

const ORDERS = [[null, "Highest score first"], ["lowest", "Lowest score first"], ["file", "As in the file"]];
const TYPING_MILLISECONDS = 300, MOST_GROUP_LISTS = 4, FEW_TEXTS = 2;

function card(text, search, { route, signal }, isAlone) {
  const more = h("div"), { row, cut } = text;
  const excerpt = h("p.text", { dir: "auto" }, cut[0] && "… ", text.hits.length ? marked(text.text, text.hits, () => ({ class: "hit" })) : marked(text.text, text.marks), cut[1] && " …");
  const toggle = h("button.plain", { type: "button", "aria-expanded": "false" }, "Read with evidence");
  toggle.onclick = () => {
    const open = toggle.ariaExpanded === "false";
    toggle.ariaExpanded = String(open);
    toggle.textContent = open ? "Close" : "Read with evidence";
    more.hidden = !open;
    if (!open || more.querySelector(".reading")) return;
    load(more, signal, async () => {
      const read = await ask(`${route}/text`, { json: { row, level: search.asked.level } });
      const cells = Object.entries(read.cells).map(([name, cell]) => h("div", h("dt", name), h("dd", { dir: "auto" }, cell)));
      return [reading(read, { first: search.value }), h("dl.cells", cells)];
    }, { what: "Reading" });
  };
  // Only the model can say where in a long text a faint value lies.
  if (isAlone && search.value && cut[1] && !text.marks.length && !text.hits.length) toggle.onclick();
  const about = [text.place, ...Object.entries(text.groups).map(([name, cell]) => `${name}: ${cell || "missing"}`)];
  return h("li.card",
    h("div.card-head", h("span.hint", about.map((part, i) => [i > 0 && " · ", h("bdi", part)])),
      text.score !== null && h("span.badge.scored", `${search.value}${search.direction ? `, ${search.direction}` : ""} ${score(text.score)}`),
      text.status !== "ok" && h("span.badge", `Not scored: ${text.status}`)),
    excerpt,
    text.argues && h("p.hint.argues", "Scored as an argument ", h("bdi", text.argues)),
    h("div.card-head", h("span.hint", [...text.values.map(({ name, score: s }) => `${name} ${score(s)}`), ...text.opposed.map((name) => `opposes ${name}`)].join(" · ")), toggle),
    more);
}

function filters(search, table, change) {
  const { asked, groups } = search;
  const level = table.levels.find(({ name }) => name === asked.level) ?? table.levels[0];
  const list = (name, label, choices) => field(label, select(name, choices, search[name], (value) => change({ [name]: value })));
  const setGroup = (name) => (entry) => change({ groups: withoutBlanks({ ...groups, [name]: entry }) });
  const listed = table.columns.filter((column) => column.entries &&
    (Object.hasOwn(groups, column.name) || asked.by?.includes(column.name) || makesGroups(column)));
  listed.sort((a, b) => Boolean(asked.by?.includes(b.name)) - Boolean(asked.by?.includes(a.name)));
  const lists = listed.map(({ name, entries }, i) => {
    const choices = [...new Set([...entries, groups[name] ?? entries[0]])].map((entry) => [entry, entry]);
    return field(name, select(`group-${i}`, [[null, "All"], ...choices], groups[name], setGroup(name)));
  });
  const further = listed.slice(MOST_GROUP_LISTS);
  const statuses = Object.entries(table.statuses).map(([name, n]) => [name, `${name === "ok" ? "scored" : name} (${whole(n)})`]);
  return [
    list("value", "Value", [[null, "Any, or none"], ...level.values.map((name) => [name, name])]),
    search.value && [
      table.directions && list("direction", "Direction", DIRECTIONS),
      tick("found", "Only where it was found", !search.all, (on) => change({ all: !on })),
      list("order", "Order", ORDERS),
    ],
    lists.slice(0, MOST_GROUP_LISTS),
    further.length > 0 && h("details", { open: further.some(({ name }) => groups[name]) },
      h("summary", "More groups"), lists.slice(MOST_GROUP_LISTS)),
    list("status", "Status", [[null, "All"], ...statuses]),
    table.levels.length > 1 && field(labels.level, select("level", table.levels.map(levelChoice), level.name,
      (name) => change({ value: null, asked: { ...asked, level: name, coded: false, precision: null } }))),
  ];
}

// All that narrows the list, each with a way to lift it.
function conditions(search, change) {
  const { asked, groups } = search, lift = (text, fields) => text && chip(text, () => change(fields));
  const named = (labels) => Object.entries(labels).map((pair) => pair.join(": ")).join(", ");
  return [
    lift(search.value && `${search.value}${search.direction ? `, ${search.direction}` : ""}`, { value: null, direction: null }),
    Object.keys(groups).map((name) => lift(`${name}: ${groups[name]}`, { groups: withoutBlanks({ ...groups, [name]: null }) })),
    lift(search.among?.map(named).join(" or "), { among: null }),
    lift(search.period, { period: null }),
    lift(search.status && `status: ${search.status}`, { status: null }),
    lift(search.words?.trim() && `with ${search.words}`, { words: null }),
    conditionChips(asked.where, (where) => change({ asked: { ...asked, where } })),
    lift(asked.weights && `${asked.weights} above 0`, { asked: { ...asked, weights: null } }),
  ];
}

function heading({ count, found }, { all, asked }) {
  const where = asked.where?.length ? ` where ${conditionsInWords(asked.where)}` : "";
  return `${counted(count, "text")}${where}${all && found !== null ? `, with the value found in ${whole(found)}` : ""}`;
}

export function texts(context) {
  const { route, table, query, signal } = context;
  const form = h("div"), region = h("div.stack"), count = h("h2", { tabindex: -1, "aria-live": "polite" }, "Texts");
  const about = h("ul.chips.narrowed", { "aria-label": "Conditions" });
  let search = { ...Object.fromEntries(query), asked: askedIn(context), groups: objectIn(query, "groups") ?? {}, among: objectIn(query, "among") }, typing;

  function turn(page) {
    count.focus();
    change({ page });
  }

  function change(fields, replace = false) {
    if (signal.aborted) return;
    const mine = (search = { ...search, page: null, ...fields });
    note(address(`${route}/texts`, { ...mine, asked: JSON.stringify(mine.asked) }), { replace });
    put(form, filters(mine, table, change));
    put(about, conditions(mine, (fields) => {
      count.focus();
      if ("words" in fields) words.value = "";
      change(fields);
    }));
    load(region, signal, async (stale) => {
      const json = { ...withoutBlanks(mine), found_only: !mine.all };
      const found = await ask(`${route}/texts`, { json }).catch((error) => {
        if (!stale()) count.textContent = "Texts";
        throw error;
      });
      if (!stale()) count.textContent = heading(found, mine);
      if (!found.count) return empty("No text fits these filters.", h("p", "Loosen one of them."));
      return [h("ul.stack", found.texts.map((text) => card(text, mine, context, found.count <= FEW_TEXTS))), pager(found, turn)];
    }, { dim: true });
  }

  const words = h("input", { id: "words", dir: "auto", type: "search", maxlength: 200, value: search.words, oninput: () => {
    clearTimeout(typing);
    typing = setTimeout(() => change({ words: words.value }, Boolean(search.words)), TYPING_MILLISECONDS);
  } });
  change({ page: search.page }, true);
  return h("div.split",
    h("details.card.side", { open: matchMedia("(min-width: 861px)").matches }, h("summary", "Filters"), field("With the words", words, 'Whole words, "a phrase", or free* for any ending.'), form),
    h("section", count, about, region));
}
