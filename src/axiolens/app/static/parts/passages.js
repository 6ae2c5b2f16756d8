// Where in a long text a value lies: a strip, the strongest passages, and the whole text.
import { h, marked, put, svg } from "../lib/dom.js";
import { score } from "../lib/format.js";

const BARS = 200, AT_FIRST = 3, MORE = 10;

// Each bar has the highest score among the passages that lie under it.
export function strip(value, { passages }) {
  const length = passages.at(-1)[1], heights = new Array(BARS).fill(0);
  passages.forEach(([start, end], i) => {
    for (let bar = Math.floor((BARS * start) / length); bar < (BARS * end) / length; bar++) {
      heights[bar] = Math.max(heights[bar], value.passages[i]);
    }
  });
  const d = heights.map((height, bar) => `M${bar} 1h1v${-height}h-1z`).join("");
  return svg("svg", { class: "strip", viewBox: `0 0 ${BARS} 1`, preserveAspectRatio: "none", "aria-hidden": "true" },
    svg("path", { d }));
}

export function passagesOf(value, read) {
  const characters = Array.from(read.text), length = read.passages.at(-1)[1];
  const ranked = read.passages.map((span, i) => [...span, value.passages[i]]).sort((a, b) => b[2] - a[2]);
  const passing = ranked.filter((passage) => passage[2] >= value.threshold);
  const text = h("blockquote.evidence.whole", { dir: "auto", tabindex: 0, role: "group", "aria-label": "The whole text" });
  const fold = h("details", { ontoggle: fill }, h("summary", "The whole text, shaded by score"), text);
  const list = h("ol.passages"), more = h("button.plain", { type: "button", onclick: () => extend(MORE) }, "Show more passages");

  function fill() {
    if (text.hasChildNodes()) return;
    put(text, marked(read.text, passing, ([start, , weight]) => ({ "data-start": start, "--weight": weight ** 3 })));
  }

  function showInText(start) {
    fill();
    fold.open = true;
    text.querySelector(".sought")?.classList.remove("sought");
    const mark = text.querySelector(`[data-start="${start}"]`);
    mark.classList.add("sought");
    text.focus();
    mark.scrollIntoView({ block: "center" });
  }

  function extend(count) {
    const shown = list.children.length, listed = passing.length ? passing : ranked.slice(0, 1);
    for (const [start, end, weight] of listed.slice(shown, shown + count)) {
      list.append(h("li", h("blockquote", { dir: "auto" }, characters.slice(start, end).join("")),
        h("p.hint", `Score ${score(weight)}, ${Math.round((100 * start) / length)}% into the text. `,
          passing.length > 0 && h("button.plain", { type: "button", onclick: () => showInText(start) }, "Show it there"))));
    }
    more.hidden = list.children.length === listed.length;
  }

  extend(AT_FIRST);
  const title = passing.length
    ? `The strongest passages (${passing.length} of ${ranked.length} reach the threshold)`
    : "No passage reaches the threshold. The nearest is";
  return [strip(value, read), h("h4", title), list, more, fold];
}
