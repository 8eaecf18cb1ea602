// What Discover remembers. It stays on the phone, where signing out or erasing clears it.

import { keep, kept } from "../js/kept.js";
import { embedded, fill } from "../js/page.js";
import { ledger } from "../js/parcel.js";

const FRESH = { agenda: [], hidden: [], allHidden: false, warned: false, views: {} };
const { pins } = embedded("setup");

/** Read afresh each time, so that two tabs do not undo each other's changes. */
export const recall = () => ({ ...FRESH, ...kept("discover") });

export function remember(changes) {
  fill(document, { noStorage: !keep("discover", { ...recall(), ...changes }) });
}

/** A second device, or one that cannot save, holds no picks; but it knows the pins. */
export function picks() {
  try {
    return [...new Set([...ledger.picks, ...pins])];
  } catch {
    return pins;
  }
}
