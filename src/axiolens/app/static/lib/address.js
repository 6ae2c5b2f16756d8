// Addresses such as #/studies/3fa91c07be52/texts?value=Tradition.
export function here() {
  const { pathname, searchParams } = new URL(location.hash.slice(1) || "/", location.origin);
  return { path: pathname.split("/").filter(Boolean), query: searchParams };
}

const isBlank = (value) =>
  value === null || value === undefined || value === false || value === "" ||
  (typeof value === "object" && !Object.keys(value).length);

export const withoutBlanks = (fields) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => !isBlank(value)));

export function address(path, fields = {}) {
  const query = new URLSearchParams();
  for (const [name, value] of Object.entries(withoutBlanks(fields))) {
    query.set(name, typeof value === "object" ? JSON.stringify(value) : value);
  }
  return `#/${path}${String(query) && `?${query}`}`;
}

export function objectIn(query, name) {
  try {
    const found = JSON.parse(query.get(name));
    return typeof found === "object" ? found : null;
  } catch {
    return null;
  }
}

// For a screen that has changed itself: Back will undo it, unless it replaces the address.
export function note(hash, { replace = false } = {}) {
  if (hash !== location.hash) history[replace ? "replaceState" : "pushState"](null, "", hash);
}

export const showAgain = () => dispatchEvent(new HashChangeEvent("hashchange"));

export function go(hash) {
  note(hash);
  showAgain();
}
