// What this phone remembers for one attendee. A browser that cannot save remembers it for a page.

import { settings } from "./page.js";

const PREFIX = `seren:${settings.ledger}:`;
const unsaved = new Map();

function storage(use, otherwise) {
  try {
    return use(localStorage);
  } catch {
    return otherwise;
  }
}

export const kept = (name) =>
  unsaved.get(name) ?? storage((saved) => JSON.parse(saved.getItem(PREFIX + name)), null);

/** Returns whether it will outlast the page. */
export function keep(name, value) {
  const isSaved = storage((saved) => !saved.setItem(PREFIX + name, JSON.stringify(value)), false);
  if (isSaved) unsaved.delete(name);
  else unsaved.set(name, value);
  return isSaved;
}

export function drop(name) {
  unsaved.delete(name);
  storage((saved) => saved.removeItem(PREFIX + name));
}

export function keptUnder(start) {
  const saved = storage(Object.keys, []).filter((key) => key.startsWith(PREFIX));
  const names = new Set([...saved.map((key) => key.slice(PREFIX.length)), ...unsaved.keys()]);
  return [...names].filter((name) => name.startsWith(start)).map(kept).filter(Boolean);
}
