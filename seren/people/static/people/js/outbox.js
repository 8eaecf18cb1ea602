// Ratings and messages, kept until the server has answered. Each carries one idempotency key
// through all its tries, from any tab, so it is stored once.

import { api } from "./api.js";
import { drop, keep, kept, keptUnder } from "./kept.js";
import { settings } from "./page.js";

const RETRY_MS = 8000 * (1 + Math.random());
// The server remembers a key for a day. After that, a retry could be stored a second time.
const SAFE_TO_RETRY_MS = 23 * 3600_000;
const ROUTES = { message: ["POST", "messages"], rating: ["PUT", "rating"] };

/** Fires "change", and "sent" with {letter, answer}. */
export const outbox = new EventTarget();
const tell = (type, detail) => outbox.dispatchEvent(new CustomEvent(type, { detail }));
const nameOf = ({ id }) => `outbox:${id}`;
let sending;

/** Oldest first. A letter is {id, at, kind, meeting, body}, and `refusal` if the server said no. */
export const letters = () => keptUnder("outbox:").sort((one, other) => one.at - other.at);
export const waiting = (kind) => letters().filter((each) => each.kind === kind && !each.refusal);
export const current = (letter) => kept(nameOf(letter));

export function post(kind, meeting, body) {
  // Not randomUUID, which a page on plain HTTP lacks.
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const at = Math.max(Date.now(), (letters().at(-1)?.at ?? 0) + 1);
  const letter = { id, at, kind, meeting, body };
  keep(nameOf(letter), letter);
  tell("change");
  flush();
  return letter;
}

export function discard(letter) {
  drop(nameOf(letter));
  tell("change");
}

/** Resolves when all is sent, or the server cannot be reached. */
export function flush() {
  sending ??= sendInOrder().finally(() => (sending = null));
  return sending;
}

async function sendInOrder() {
  let letter;
  while ((letter = letters().find(({ refusal }) => !refusal))) {
    const [method, path] = ROUTES[letter.kind];
    if (letter.kind === "message" && Date.now() - letter.at > SAFE_TO_RETRY_MS) {
      refuse(letter, settings.tooOld);
      continue;
    }
    try {
      const answer = await api(method, `meetings/${letter.meeting}/${path}`, letter.body, letter.id);
      tell("sent", { letter, answer });
      discard(letter);
    } catch (error) {
      if (!error.isFinal && error.status !== 404) return;
      refuse(letter, error.message);
    }
  }
}

function refuse(letter, refusal) {
  if (current(letter)) keep(nameOf(letter), { ...letter, refusal });
  tell("change");
}

addEventListener("online", flush);
addEventListener("storage", () => tell("change"));
setInterval(flush, RETRY_MS);
