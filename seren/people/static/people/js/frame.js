// What every page behind the sign-in does: empty the outbox, and say what is still in it.

import { keep } from "./kept.js";
import { discard, flush, letters, outbox, waiting } from "./outbox.js";
import { byId, copyOf, embedded, fill } from "./page.js";

let drawnRefusals = "";

function refusal(letter) {
  const notice = copyOf("refusal", {
    refusal: letter.refusal,
    unsentText: letter.body.text ?? "",
    wasRating: letter.kind === "rating",
  });
  notice.querySelector("button").addEventListener("click", () => discard(letter));
  return notice;
}

function drawOutbox() {
  fill(document, { ratingWaits: waiting("rating").length });
  const refused = letters().filter((letter) => letter.refusal);
  const ids = refused.map(({ id }) => id).join();
  if (ids !== drawnRefusals) byId("refusals").replaceChildren(...refused.map(refusal));
  drawnRefusals = ids;
}

// Other tabs, and the table that is kept for offline, hide the blocked by this list.
if (byId("blocked")) keep("blocked", embedded("blocked"));

outbox.addEventListener("change", drawOutbox);
drawOutbox();
flush();
