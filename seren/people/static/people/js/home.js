// The home screen: check in, wait, go to the table.

import { api } from "./api.js";
import { card } from "./cards.js";
import { startChat } from "./chat.js";
import { startHomeRating } from "./home_rating.js";
import { install } from "./installing.js";
import { kept } from "./kept.js";
import { Live } from "./live.js";
import { startNotices } from "./notices.js";
import { flush, waiting } from "./outbox.js";
import { byId, element, embedded, fill, onTap, settings, showProblem } from "./page.js";
import { approved, deliver } from "./parcel.js";
import { scene } from "./scene.js";

const TICK_MS = 500;
const REFRESH_SPREAD_MS = 30_000;

export const live = new Live(embedded("state"));
let drawnTable = live.state.seat?.table;
let drawnMates;

function linkToRating(link, meeting) {
  link.href = `${settings.home}meetings/${meeting}/`;
  link.dataset.rates = meeting;
}

function draw() {
  const values = scene(live.state, live.now, waiting("rating").map(({ meeting }) => meeting));
  const pinsUnsaved = kept("pins") && !approved() && values.unseated && !values.ended;
  fill(document, { ...values, pinsUnsaved, needsTopics: values.needsTopics && !pinsUnsaved });
  document.body.classList.toggle("stale", live.isStale);
  if (values.toRate) linkToRating(byId("rate-last"), values.toRate);
}

function drawTable(table) {
  if (table && table.meeting !== drawnTable?.meeting) {
    scrollTo(0, 0);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  }
  drawnTable = table;
  drawnMates = live.mates.length;
  if (!table) return;
  byId("mates").replaceChildren(...live.mates.map(card));
  // An opener from before a block may name the blocked.
  const opener = table.people.some(({ id }) => live.hides(id)) ? [] : table.opener;
  const steps = opener.map((textContent) => element("li", { textContent }));
  byId("opener").replaceChildren(...steps);
  linkToRating(byId("rate-this"), table.meeting);
}

// No update announces that a check-in has lapsed or the event has ended, nor that check-in has shut
// with a round that nobody closed. Each phone asks at its own moment, and only if it is concerned:
// at the end of a round the server is busy with the ratings.
const refreshDelay = REFRESH_SPREAD_MS * Math.random();
let refreshedAt = live.now;

function refreshIfOutdated() {
  const { state, now } = live;
  const mayCheckIn = state.presence.state === "away" && state.round?.state === "published";
  const checkInShuts = mayCheckIn ? state.round.ends_at : null;
  const deadlines = [state.presence.until, checkInShuts, state.event_ends_at].map(Date.parse);
  const hasPassed = (deadline) => deadline > refreshedAt && deadline + refreshDelay < now;
  if (!deadlines.some(hasPassed) || scene(state, now).seated) return;
  refreshedAt = now;
  live.refresh();
}

function onAction(button, method, path, body) {
  onTap(button, async () => {
    const isAtTable = scene(live.state, live.now).seated;
    if (isAtTable && button.dataset.confirm && !confirm(button.dataset.confirm)) return;
    await api(method, path(), body);
    if (live.isStale) await live.refresh(); // Otherwise the stream brings the result.
  });
}

for (const button of document.querySelectorAll("[data-presence]")) {
  onAction(button, "PUT", () => "presence", { state: button.dataset.presence });
}
onAction(byId("nobody-came"), "POST", () => `meetings/${drawnTable.meeting}/nobody-came`);

live.addEventListener("change", () => {
  const table = live.state.seat?.table;
  if (table !== drawnTable || live.mates.length !== drawnMates) drawTable(table);
  draw();
  live.save();
});
drawTable(drawnTable);
draw();
startChat(live, () => live.state.seat?.table?.meeting);
startNotices(live);
startHomeRating(live);
if (live.save()) install();
setInterval(draw, TICK_MS);
setInterval(refreshIfOutdated, TICK_MS);

// What could not be sent, such as a report from the topics page, goes once there is a connection.
async function sendLeftovers() {
  if (live.isStale) return;
  flush();
  if (approved()) await deliver();
}
live.addEventListener("change", () =>
  sendLeftovers().catch((error) => error.isFinal && showProblem(error.message)),
);
