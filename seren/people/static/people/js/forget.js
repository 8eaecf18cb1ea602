// On a page that finds nobody signed in: drop what the phone holds for one event, or for all.

const { event, erased } = document.getElementById("forget").dataset;

// A ledger and its approved report stay, or signing in again could draw fresh noise.
const MUST_STAY = /^seren:[^:]+:\d+(:approved)?$/;

function dropKeys() {
  for (const key of Object.keys(localStorage)) {
    const isErased = erased && `${key}:`.startsWith(`seren:${erased}:`);
    const isCovered = key.startsWith(event ? `seren:${event}:` : "seren:");
    if (isErased || (isCovered && !MUST_STAY.test(key))) localStorage.removeItem(key);
  }
}

async function dropPages() {
  for (const name of (await globalThis.caches?.keys()) ?? []) {
    if (!name.startsWith("seren-pages-")) continue;
    if (event) await (await caches.open(name)).delete(`/e/${event}/`, { ignoreSearch: true });
    else await caches.delete(name);
  }
}

// A browser that refuses storage has nothing to drop.
await Promise.allSettled([Promise.resolve().then(dropKeys), dropPages()]);
