// The findings. Downloads sit inside what is redrawn, so each belongs to the figures beside it.
import { address, note, objectIn, withoutBlanks } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { blame, field, select } from "../lib/controls.js";
import { h, put } from "../lib/dom.js";
import { counted } from "../lib/format.js";
import { tabMemory } from "../lib/memory.js";
import { load, problems } from "../lib/states.js";
import { linkedChart } from "../parts/chart.js";
import { TABLE_KINDS, figuresTable } from "../parts/table.js";
import { questionForm } from "./question.js";

const bullets = (lines) => h("ul", lines.map((line) => h("li", line)));

// The question in the address, or else the last one that was answered.
export function askedIn({ query, study, table }) {
  const asked = withoutBlanks(objectIn(query, "asked") ?? study.asked);
  if (asked.coded && table.coded_level) return { ...asked, level: table.coded_level };
  return withoutBlanks({ ...asked, coded: false, precision: null });
}

const typicalOf = (value, toTexts) => ({ label, groups, phrases }) => h("span.detail.phrases", "Typical of ", h("bdi", label), ": ",
  phrases.map((phrase) => [h("a", { href: toTexts({ value, groups, words: `"${phrase}"` }) }, h("bdi", phrase)), " "]));

function answer({ title, opening, statements, closing }, toTexts) {
  return [
    h("h3", title), h("p", opening),
    statements.length > 0 && h("ul.statements", statements.map(({ value, groups, claim, detail, doubts, typical }) =>
      h("li", h("a", { href: toTexts({ value, groups }) }, h("strong", value)), ` ${claim} `,
        h("span.detail", detail, doubts && h("em", ` ${doubts}`)), typical.map(typicalOf(value, toTexts))))),
    closing && h("p", closing),
  ];
}

function results({ study, route }, asked, found, width) {
  const toTexts = (fields) => address(`${route}/texts`, { direction: asked.direction, ...fields, asked: JSON.stringify(asked) });
  const saver = (problem, value) => (file, label, about) => h("button.small", {
    type: "button",
    "aria-label": about && `${about} as ${label}`,
    onclick: problem.handler(() =>
      download([study.name, value, file].filter(Boolean).join(" "), `${route}/${file}`, { json: { asked, stamp: found.stamp, value } })),
  }, label);
  const problem = problems(), save = saver(problem);
  const inEachKind = (file, about) =>
    h("div.actions", Object.entries(TABLE_KINDS).map(([kind, label]) => save(`${file}.${kind}`, label, about)));

  function chart(whole) {
    const { name, values } = whole, failure = problems(), figure = h("figure.card");
    function draw({ title, caption, svg }, value) {
      const one = (other) => failure.attempt(async () =>
        draw(other ? await ask(`${route}/charts/${name}`, { json: { asked, stamp: found.stamp, value: other, width } }) : whole, other));
      return put(figure,
        h("div.card-head", h("h2", title), h("div.actions",
          ["svg", "pdf"].map((kind) => saver(failure, value)(`chart-${name}.${kind}`, kind.toUpperCase(), title)))),
        values && h("div.enlarge", field("Enlarge one value", select(`${name}-value`, [[null, "All values"], ...values.map((own) => [own, own])], value, one))),
        failure, linkedChart(svg, toTexts),
        h("figcaption.hint", caption, svg.includes("<a ") && h("span.on-screen", " Choose a row or a mark to read its texts.")));
    }
    return draw(whole);
  }

  return [
    h("section.card",
      h("div.card-head", h("h2", "Findings"), save("report.html", "Download the report")),
      h("p.hint", { id: "basis" }, found.basis),
      found.warnings.length > 0 && h("div.warning", bullets(found.warnings)),
      found.answers.map((part) => answer(part, toTexts)),
      h("details", h("summary", "Keep in mind"), bullets(found.cautions))),
    found.charts.map(chart),
    h("section.card", h("h2", "Tables and methods"),
      found.tables.map((table) => figuresTable(table)),
      h("details", h("summary", "Methods"), found.methods.map((paragraph) => h("p", paragraph))),
      h("details", h("summary", "How the texts were read"), bullets([...study.notes, ...found.notes]))),
    h("section.card.on-screen", h("h2", "Download"), problem,
      h("dl.downloads",
        h("dt", "Every figure on this screen"), h("dd", inEachKind("figures", "Figures")),
        h("dt", "These texts with their scores"), h("dd", inEachKind("scored", "Scored table")),
        h("dt", `Mean scores of all texts, for each ${asked.cluster && asked.cluster !== "none" ? asked.cluster : "respondent or document"}`),
        h("dd", inEachKind("aggregate", "Mean scores")))),
    h("section.card", h("h2", "Repeat this study"),
      h("p.hint", "Export the study and unpack it. In that folder, these commands give the same findings."),
      h("pre", found.commands.join("\n"))),
  ];
}

function remnant({ said, scored, condition }, narrow) {
  return h("section.card", h("h2", "There are no findings"), h("p.warning", said),
    condition && h("button", { type: "button", onclick: narrow }, `Study only the ${counted(scored, "text")} that the model has read`));
}

export function findings(context) {
  const { route, table, signal } = context;
  const form = h("div"), region = h("div.stack", { onclick: keepPlace }), status = h("p.unseen", { role: "status" });
  const chartWidth = () => Math.min(900, Math.max(280, region.clientWidth - (innerWidth > 860 ? 50 : 26)));
  let asked = askedIn(context), width;

  function redraw({ replace }) {
    const mine = asked;
    note(address(`${route}/findings`, { asked: JSON.stringify(mine) }), { replace });
    put(form, questionForm(mine, table, route, change, form));
    status.textContent = "";
    load(region, signal, async (stale) => {
      await new Promise(requestAnimationFrame); // by then the region has its width
      width = chartWidth();
      try {
        const found = await ask(`${route}/findings`, { json: { asked: mine, width } });
        if (!stale()) status.textContent = "The findings are up to date.";
        return found.remnant ? remnant(found.remnant, () => change({ where: [...(mine.where ?? []), found.remnant.condition] }))
          : results(context, mine, found, width);
      } catch (error) {
        if (!stale()) blame(form, error.setting);
        throw error;
      }
    }, { dim: true, what: "Working out the findings" }).then(backToPlace);
  }

  // The findings come after the browser has tried to scroll back to them.
  function keepPlace({ target }) {
    const link = [...region.querySelectorAll("a")].indexOf(target.closest("a"));
    if (link >= 0) tabMemory.set("place", { address: location.hash, top: scrollY, link });
  }

  function backToPlace() {
    const place = tabMemory.get("place");
    if (signal.aborted || place?.address !== location.hash) return;
    tabMemory.set("place", null);
    scrollTo(0, place.top);
    region.querySelectorAll("a")[place.link]?.focus({ preventScroll: true });
  }

  function change(fields) {
    asked = withoutBlanks({ ...asked, ...fields });
    if (!asked.over) asked = withoutBlanks({ ...asked, period: null, date_order: null });
    if (!asked.by && !asked.trend && !asked.over) delete asked.adjust;
    redraw({ replace: false });
  }

  addEventListener("resize", () => Math.abs(chartWidth() - width) > 80 && redraw({ replace: true }), { signal });
  if (!signal.aborted) redraw({ replace: true });
  return h("div.split", h("section.card.side", h("h2", "Your question"), form, status), region);
}
