// Values that survive a reload of this tab. Nothing is kept if the browser blocks sessionStorage.
const KEY_PREFIX = "decision-tree-explorer.";

export function readStoredValue(name) {
  try {
    return JSON.parse(sessionStorage.getItem(KEY_PREFIX + name));
  } catch {
    return null;
  }
}

export function writeStoredValue(name, value) {
  try {
    sessionStorage.setItem(KEY_PREFIX + name, JSON.stringify(value));
  } catch {
    // The player works without it.
  }
}
