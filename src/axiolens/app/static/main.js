// From the address to its screen. The address holds all that a reload or Back must bring again.
import { here } from "./lib/address.js";
import { ask } from "./lib/api.js";
import { labels } from "./lib/controls.js";
import { h } from "./lib/dom.js";
import { takeKeyFromAddress } from "./lib/key.js";
import { load } from "./lib/states.js";
import { oneText } from "./screens/one-text.js";
import { studies } from "./screens/studies.js";
import { study } from "./screens/study.js";

const main = document.getElementById("screen");
let leaving, about;

function notFound() {
  return [h("h1", "There is no such page"), h("p", h("a", { href: "#/" }, "Go to your studies"))];
}

async function show(event) {
  await takeKeyFromAddress();
  leaving?.abort();
  const { signal } = (leaving = new AbortController());
  const { path, query } = here();
  const screen = { "": studies, text: oneText, studies: study }[path[0] ?? ""] ?? notFound;
  document.getElementById("to-text").ariaCurrent = screen === oneText ? "page" : null;
  document.getElementById("to-studies").ariaCurrent = screen === studies ? "page" : null;
  if (event) {
    scrollTo(0, 0);
    main.focus({ preventScroll: true });
  }
  await load(main, signal, async () => {
    about ??= await ask("about");
    Object.assign(labels, about.labels);
    return screen({ path, query, about, signal });
  });
  if (!signal.aborted) document.title = `${main.querySelector("h1")?.textContent ?? "Error"} – axiolens`;
}

addEventListener("hashchange", show);
// A file that misses its target would replace the app in this tab.
for (const name of ["dragover", "drop"]) {
  addEventListener(name, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
}
show();
