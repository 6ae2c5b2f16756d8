// The sample, its coders and their agreement.
import { address, withoutBlanks } from "../lib/address.js";
import { ask, download } from "../lib/api.js";
import { field } from "../lib/controls.js";
import { confirmThen } from "../lib/dialogs.js";
import { h, put } from "../lib/dom.js";
import { counted, whole } from "../lib/format.js";
import { empty, load, problems } from "../lib/states.js";
import { TABLE_KINDS, figuresTable } from "../parts/table.js";
import { temporary } from "./coder-frame.js";
import { drawForm, sampleCard } from "./sample.js";
import { sheetsCard } from "./sheets.js";

function codersCard({ route }, { draw, coders }, refresh) {
  const problem = problems(), name = h("input", { id: "coder-name", dir: "auto", required: true, maxlength: 40, autocomplete: "off" });
  const onsubmit = problem.handler(() => ask(`${route}/coders`, { json: { name: name.value } }).then(() => refresh()));

  function remove(coder) {
    const content = h("p", `This removes ${coder.name}'s codes for ${counted(coder.coded, "text")}. You can take that back in the history.`);
    confirmThen({ title: "Remove this coder?", content, verb: "Remove the coder", danger: true }, () =>
      ask(`${route}/coders`, { method: "DELETE", query: { name: coder.name } }).then(() => refresh()));
  }

  function row(coder) {
    const waits = coder.next <= draw.size, verb = coder.coded ? "Go on" : "Start";
    const to = (part, label) => [{ href: address(`${route}/${part}`, { coder: coder.name }), "aria-label": `${label} as ${coder.name}` }, label];
    return h("li", h("strong", h("bdi", coder.name)),
      h("span.count", h("progress", { max: draw.size, value: coder.coded, "aria-label": `${coder.name}'s progress` }),
        `${whole(coder.coded)} of ${whole(draw.size)}`),
      h("div.actions",
        waits && h("a.button.primary", to("code", verb)),
        coder.coded > 0 && h("a.button", to("review", "Review")),
        h("button.plain", { type: "button", "aria-label": `Remove ${coder.name}`, onclick: () => remove(coder) }, "Remove")),
      coder.blank && h("p.hint", `Left blank: ${coder.blank}.`));
  }

  return h("section.card", h("h2", "Coders"),
    h("p.hint", "Each coder reads the same texts in the same order, and sees neither the model's scores nor anyone's codes."),
    coders.length ? h("ul.coders", coders.map(row)) : empty("Nobody codes yet.", h("p", "Add yourself. Two coders can check each other.")),
    h("form.inline", { onsubmit }, field("New coder's name", name), h("button", "Add the coder")), problem);
}

function agreementCard({ route, study, signal }, { draw, coders, disputed, unsettled, gaps, noun }) {
  const region = h("div");
  if (!coders.some(({ coded }) => coded > 1)) {
    return h("section.card", h("h2", "Agreement"), empty("There is nothing to compare yet.",
      h("p", "Once texts are coded, this shows how well the coders and the model agree.")));
  }
  if (gaps) put(region, h("p.warning", `Nobody has coded ${gaps}, though later ones are coded. The agreement and the correction wait for that.`));
  else load(region, signal, async () => {
    const { tables, coded_twice: twice, low_alpha: low } = await ask(`${route}/agreement`);
    return [
      h("p.hint", `Krippendorff's alpha is 1 for full agreement and 0 for chance. Under ${low} it is usually thought too low. `,
        twice ? `${counted(twice, "text")} had more than one coder.` : "No text was coded twice, so it is not known how well people agree."),
      tables.map((table, i) => figuresTable(table, i === 0)),
    ];
  });
  const asked = JSON.stringify(withoutBlanks({ ...study.asked, coded: true, level: draw.level }));
  const open = unsettled ? `You have ${whole(unsettled)} to settle. Until then, a disputed ${noun} counts by the share of coders who marked it.` : "All are settled.";
  return h("section.card", h("h2", "Agreement"),
    disputed > 0 && h("p", `The coders differ on ${counted(disputed, "text")}. ${open}`),
    h("div.actions",
      disputed > 0 && h(unsettled ? "a.button.primary" : "a.button", { href: `#/${route}/settle` }, "Settle disagreements"),
      !gaps && h(unsettled ? "a.button" : "a.button.primary", { href: address(`${route}/findings`, { asked }) }, "Correct the findings")),
    region);
}

function codesCard({ route, study }, { coders }) {
  const problem = problems(), any = coders?.some(({ coded }) => coded > 0);
  const saver = ([kind, label]) => h("button.small", { type: "button", "aria-label": `Final codes as ${label}`,
    onclick: problem.handler(() => download(`${study.name} codes.${kind}`, `${route}/final.${kind}`)) }, label);
  return h("section.card", h("h2", "The codes"),
    h("dl.downloads",
      any && [h("dt", "Final codes, with their texts, your columns and each coder's marks"), h("dd", h("div.actions", Object.entries(TABLE_KINDS).map(saver)))],
      h("dt", "Every change, and a way to take it back"), h("dd", h("a.button", { href: `#/${route}/history` }, "History"))),
    problem);
}

export async function coding(context) {
  const region = h("div.stack");
  async function refresh(said) {
    const overview = await ask(`${context.route}/coding`);
    const sheets = sheetsCard(context, overview, refresh, said);
    const codes = overview.changes > 0 && codesCard(context, overview);
    put(region, temporary(context.about), overview.draw
      ? h("div.split.even",
        h("div.stack", codersCard(context, overview, refresh), sampleCard(context, overview, refresh), sheets, codes),
        agreementCard(context, overview))
      : h("div.split.even", drawForm(context, refresh), h("div.stack", sheets, codes)));
  }
  await refresh();
  return region;
}
