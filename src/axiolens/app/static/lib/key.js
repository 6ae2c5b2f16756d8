// Who is asking. No cookie is used, since a browser would send it to every port of this host.
import { field } from "./controls.js";
import { h } from "./dom.js";
import { browserMemory, tabMemory } from "./memory.js";

const FITS_A_HEADER = /^[!-~]+$/;
let asking;

async function keyFor(ticket) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ ticket }) };
  const response = await fetch("enter", request).catch(() => null);
  return response?.ok && response.json();
}

export async function takeKeyFromAddress() {
  const [, kind, given] = location.hash.match(/^#(key|ticket)=([\w-]+)$/) ?? [];
  if (!kind) return;
  history.replaceState(null, "", "#/");
  const key = kind === "key" ? given : await keyFor(given);
  if (!key) return;
  browserMemory.set("key", key);
  tabMemory.set("key", null);
  if (asking) location.reload();
}

function visitor() {
  if (!browserMemory.get("visitor")) {
    const bytes = crypto.getRandomValues(new Uint8Array(20));
    browserMemory.set("visitor", Array.from(bytes, (b) => b.toString(16).padStart(2, "0")).join(""));
  }
  return browserMemory.get("visitor");
}

export function credentials(key = tabMemory.get("key") ?? browserMemory.get("key")) {
  return { "X-Visitor": visitor(), ...(key && { Authorization: `Bearer ${key}` }) };
}

async function problemWith(key) {
  if (!FITS_A_HEADER.test(key)) return "That key is wrong.";
  try {
    const { ok } = await fetch("app/about", { headers: credentials(key) });
    return ok ? "" : "That key is wrong.";
  } catch {
    return "The server does not answer. Is it still running?";
  }
}

// Resolves once the server has accepted a key.
export function askForKey() {
  return (asking ??= new Promise((resolve) => {
    const input = h("input", { id: "key", type: "password", autocomplete: "off", required: true });
    const problem = h("p.problem", { role: "alert" });
    async function onsubmit(event) {
      event.preventDefault();
      problem.textContent = "";
      const key = input.value.trim().split("#key=").at(-1);
      if ((problem.textContent = await problemWith(key))) return input.select();
      tabMemory.set("key", key);
      asking = null;
      dialog.remove();
      resolve();
    }
    const hint = "On your own computer, paste the address that axiolens printed when it started.";
    const dialog = h("dialog", { "aria-labelledby": "key-title", onclose: () => dialog.showModal() },
      h("form", { onsubmit },
        h("h2", { id: "key-title" }, "This needs a key"),
        field("Key", input, hint), problem,
        h("div.actions", h("button.primary", "Open"))));
    document.body.append(dialog);
    dialog.showModal();
  }));
}
