// How well a codebook's model agrees with the coders, on the texts that were drawn at random.
import { h } from "../lib/dom.js";
import { counted, score, whole } from "../lib/format.js";

const range = ([low, high]) => `${score(low)} to ${score(high)}`;

// A dot for the F1, on a band for its interval.
export const gauge = ({ f1, interval }) => h("span.gauge", { "aria-hidden": "true" },
  f1 !== null && [h("span.band", { "--from": interval[0], "--to": interval[1] }), h("span.dot", { "--at": f1 })]);

export const standing = ({ f1, interval }) => (f1 === null ? "not measured yet" : `F1 ${score(f1)} (${range(interval)})`);

export function overall({ drawn, chosen, least, mean_f1: f1, interval }) {
  const teach = chosen > 0 && ` Another ${counted(chosen, "text")} that the model chose only teach${chosen === 1 ? "es" : ""} it.`;
  return f1 === null
    ? h("p", `Accuracy shows once ${least} random texts are coded, and some have a category. So far there are ${whole(drawn)}.`, teach)
    : h("p", h("strong", `Mean F1 ${score(f1)}`), ` (${range(interval)}), on ${counted(drawn, "random text")}.`, teach);
}

export const byCategory = ({ categories }) => h("table.accuracy",
  h("thead", h("tr", ["Category", "Coded", "F1, from 0 to 1"].map((heading) => h("th", { scope: "col" }, heading)))),
  h("tbody", categories.map((own) => h("tr", h("th", { scope: "row", dir: "auto" }, own.name), h("td", whole(own.examples)),
    h("td", h("div.measured", gauge(own), h("span", own.f1 === null ? "too few" : score(own.f1))))))));
