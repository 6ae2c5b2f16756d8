// A study that is being scored. The work goes on without this page, which only watches.
import { showAgain } from "../lib/address.js";
import { ask } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, duration, size, whole } from "../lib/format.js";
import { pause, problems } from "../lib/states.js";

const POLL_MILLISECONDS = 500;

export function progress({ study, route, about, signal }) {
  const step = h("h2", { id: "step", "aria-live": "polite" }), figures = h("p");
  const bar = h("progress", { "aria-labelledby": "step" }), lost = h("p.warning", { role: "status" });
  const problem = problems(), promise = h("p.hint");

  function show({ step: name, done, total, unit, seconds_left: left }) {
    if (step.textContent !== `${name}…`) step.textContent = `${name}…`;
    if (total) Object.assign(bar, { max: total, value: done });
    else bar.removeAttribute("value");
    const time = left === null ? "Working out the time left." : `About ${duration(left)} left.`;
    const amount = unit === "byte" ? `${size(done)} of ${size(total)}` : `${whole(done)} of ${counted(total, unit)}`;
    figures.textContent = total ? `${amount}. ${time}` : "";
    promise.textContent = unit === "byte"
      ? "You may close this page. If you cancel, the download still goes on until you quit axiolens."
      : `You may close this page. If you cancel${about.folder ? " or quit axiolens" : ""}, scoring later goes on where it stopped.`;
  }

  async function watch() {
    while (await pause(POLL_MILLISECONDS), !signal.aborted) {
      try {
        const now = await ask(route);
        if (signal.aborted) return;
        if (now.state !== "scoring") return showAgain();
        show(now.progress);
        lost.textContent = "";
      } catch (error) {
        if (error.status === 404 && !signal.aborted) return showAgain();
        lost.textContent ||= "axiolens does not answer. This page goes on as soon as it does.";
      }
    }
  }

  show(study.progress);
  watch();
  const cancel = problem.handler(() => ask(`${route}/cancel`, { method: "POST" }).then(showAgain));
  return h("section.card.waiting", step, bar, figures, lost, promise, problem,
    h("button", { type: "button", onclick: cancel }, "Cancel"));
}
