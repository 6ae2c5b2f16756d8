// One text: its values, and the evidence for each. A user's text only ever enters as text nodes.
import { drawCircle } from "./circle.js";
import { askJson, element, whileBusy } from "./server.js";

const LONGEST_FOR_WORDS = 800; // a longer text has several passages, and those are marked instead
let about;

function make(tag, text) {
  return Object.assign(document.createElement(tag), { textContent: text });
}

function markEvidence(text, name, spans) {
  const characters = Array.from(text); // the server counts code points
  const quote = element("evidence");
  quote.replaceChildren();
  let at = 0;
  for (const span of spans.toSorted((a, b) => a.start - b.start)) {
    quote.append(characters.slice(at, span.start).join(""), make("mark", span.text));
    at = span.end;
  }
  quote.append(characters.slice(at).join(""));
  quote.scrollTop = (quote.querySelector("mark")?.offsetTop ?? 0) - 24;
  element("evidence-title").textContent = name ? `Evidence for ${name}` : "The text";
}

function show(text, result, taxonomy) {
  const level = taxonomy.levels.find(({ name }) => name === taxonomy.main);
  const buttons = result.values.map((name) => {
    const button = make("button", "");
    const { description } = level.values.find((value) => value.name === name);
    button.append(make("b", name), " ", make("data", result.scores[name].toFixed(2)), make("small", description));
    button.onclick = () => {
      for (const other of buttons) other.ariaPressed = String(other === button);
      markEvidence(text, name, result.evidence[name]);
    };
    return button;
  });
  element("values").replaceChildren();
  for (const button of buttons) element("values").appendChild(make("li", "")).append(button);
  element("circle-figure").hidden = taxonomy.name !== "schwartz";
  if (taxonomy.name === "schwartz") drawCircle(element("circle"), taxonomy.levels.at(-1).values, result);
  element("found").hidden = false;
  if (buttons.length) buttons[0].click();
  else markEvidence(text, "", []);
}

function reason(status) {
  if (status === "empty") return "Type or paste a text first.";
  if (status === "no words") return "This text has no words to read.";
  if (status === "missing") return "This text only marks that something is missing.";
  if (status === "non-answer") return "This text only says that there is no answer.";
  const code = status.match(/\((\w+)\)/)[1];
  const name = code === "und" ? "another language" : new Intl.DisplayNames("en", { type: "language" }).of(code);
  return `This text seems to be in ${name}, and the model reads only English.`;
}

async function find() {
  const text = element("text").value, conclusion = element("conclusion").value.trim();
  const context = conclusion ? { conclusion, stance: element("stance").value } : {};
  const evidence = text.length > LONGEST_FOR_WORDS ? "passages" : "words";
  about ??= await Promise.all([askJson("v1/taxonomy"), askJson("v1/model")]);
  const result = await askJson("v1/detect", { json: { text, evidence, ...context } });
  if (result.status !== "ok") throw new Error(reason(result.status));
  show(text, result, about[0]);
  const count = result.values.length;
  const scale = about[1].calibrated ? "" : " This model's scores are not probabilities.";
  return `${count || "No"} value${count > 1 ? "s" : ""} found.${scale}`;
}

element("text-form").onsubmit = (event) => {
  event.preventDefault();
  whileBusy(element("find"), async () => {
    element("text-error").textContent = "";
    element("text-status").textContent = "Reading…";
    element("text-status").textContent = await find().catch((error) => {
      element("found").hidden = true;
      element("text-error").textContent = error.message;
      return "";
    });
  });
};
