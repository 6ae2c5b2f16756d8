// The browser's storage. Where a browser forbids it, things last only as long as the page.
function memory(name) {
  const fallback = new Map();
  return {
    get(key) {
      try {
        return fallback.get(key) ?? JSON.parse(window[name].getItem(`axiolens ${key}`));
      } catch {
        return null;
      }
    },
    set(key, value) {
      try {
        window[name].setItem(`axiolens ${key}`, JSON.stringify(value));
        fallback.delete(key);
      } catch {
        fallback.set(key, value);
      }
    },
  };
}

export const browserMemory = memory("localStorage");
export const tabMemory = memory("sessionStorage");
