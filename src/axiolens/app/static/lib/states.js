// Loading, empty and failed: the same on every screen.
import { h, put } from "./dom.js";

const RETRY_MILLISECONDS = 2000;
const latest = new WeakMap();

export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const empty = (title, ...more) => h("div.empty", h("p", h("strong", title)), more);
export const loading = (what = "Loading") => h("p.loading", { role: "status" }, `${what}…`);

// Fills a region with what `make` gives. Of several calls for one region, only the last counts.
// With `dim`, the old content stays meanwhile, but cannot be used.
export async function load(region, signal, make, { dim = false, what } = {}) {
  const mine = {}, stale = () => signal.aborted || latest.get(region) !== mine;
  latest.set(region, mine);
  region.ariaBusy = "true";
  const focused = region.contains(document.activeElement) && document.activeElement.id; // an inert region loses it
  if (dim && region.hasChildNodes()) region.inert = true;
  else put(region, loading(what));
  let content;
  try {
    content = await make(stale);
  } catch (error) {
    if (!error.status && !error.lost) reportError(error);
    const again = () => stale() || load(region, signal, make, { dim: true, what });
    const final = error.status === 404 || error.status === 422;
    content = h("div.problem", { role: "alert" }, h("p", error.message),
      error.status === 404 && h("a", { href: "#/" }, "Go to your studies"),
      !final && h("button", { type: "button", onclick: again }, "Try again"));
    if (error.lost) pause(RETRY_MILLISECONDS).then(again);
  }
  if (stale()) return;
  region.inert = false;
  region.ariaBusy = null;
  put(region, content);
  if (focused && document.activeElement === document.body) document.getElementById(focused)?.focus({ preventScroll: true });
}

// Where the failures of actions are told.
export function problems() {
  const line = h("p.problem", { role: "alert" });
  line.attempt = async (work) => {
    line.textContent = "";
    try {
      return await work();
    } catch (error) {
      line.textContent = error.message;
      line.scrollIntoView({ block: "nearest" });
    }
  };
  // A handler for a button or a form. A disabled button would lose the focus, so it is only marked.
  line.handler = (work) => async (event) => {
    event.preventDefault();
    const button = event.submitter ?? event.currentTarget;
    if (button.ariaDisabled === "true") return;
    button.ariaDisabled = "true";
    await line.attempt(work);
    button.ariaDisabled = null;
  };
  return line;
}
