// Talking to the server. Every failure becomes an Error with a message in plain words.
import { h } from "./dom.js";
import { askForKey, credentials } from "./key.js";

const failure = (message, more) => Object.assign(new Error(message), more);
const lost = () =>
  failure("axiolens does not answer. Is it still running? What was saved is safe.", { lost: true });

async function send(path, { json, query, ...options } = {}) {
  const headers = credentials();
  if (json) {
    Object.assign(options, { method: "POST", body: JSON.stringify(json) });
    headers["Content-Type"] = "application/json";
  }
  const url = `app/${path}${query ? `?${new URLSearchParams(query)}` : ""}`;
  const response = await fetch(url, { ...options, headers }).catch(() => Promise.reject(lost()));
  if (response.status === 401) return askForKey().then(() => send(path, { query, ...options, json }));
  if (response.ok) return response;
  const { detail, setting } = await response.json().catch(() => ({}));
  throw failure(detail ?? "Something went wrong in axiolens. Try again.", { setting, status: response.status });
}

export const ask = async (...request) => (await send(...request)).json().catch(() => Promise.reject(lost()));

export async function download(name, ...request) {
  const content = await (await send(...request)).blob().catch(() => Promise.reject(lost()));
  const link = h("a", { href: URL.createObjectURL(content), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
