// Talking to the server. Every failure becomes an Error with a message in plain words.
export const element = (id) => document.getElementById(id);

export async function ask(path, { json, ...options } = {}) {
  const key = element("key").value.trim();
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (json) {
    Object.assign(options, { method: "POST", body: JSON.stringify(json) });
    headers["Content-Type"] = "application/json";
  }
  const response = await fetch(path, { ...options, headers }).catch(() => {
    throw new Error("The server does not answer. Is it still running?");
  });
  if (response.status === 401) {
    element("key-row").hidden = false;
    element("key").focus();
    throw new Error(key ? "That API key is wrong." : "Enter the API key above, and try again.");
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Error(problem.detail ?? `The server failed (${response.status}).`);
  }
  return response;
}

export const askJson = async (...request) => (await ask(...request)).json();

// A disabled button would lose the keyboard's focus, so it is only marked as such.
export async function whileBusy(button, work) {
  if (button.ariaDisabled === "true") return;
  button.ariaDisabled = "true";
  try {
    await work();
  } finally {
    button.ariaDisabled = "false";
  }
}
