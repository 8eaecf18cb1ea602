// The home screen: check in, wait, go to the table.

import { api } from "./api.js";
import { card } from "./cards.js";
import { Live } from "./live.js";
import { approved, deliver } from "./outbox.js";
import { byId, element, embedded, fill, onTap, settings, showProblem } from "./page.js";
import { scene } from "./scene.js";

const TICK_MS = 500;
const REFRESH_SPREAD_MS = 30_000;

export const live = new Live(embedded("state"));
const ratingUrl = (meeting) => `${settings.home}meetings/${meeting}/`;
let drawnTable = live.state.seat?.table;

function draw() {
  const values = scene(live.state, live.now);
  fill(document, { ...values, stale: live.isStale });
  document.body.classList.toggle("stale", live.isStale);
  if (values.toRate) byId("rate-last").href = ratingUrl(values.toRate);
}

function drawTable(table) {
  if (table && table.meeting !== drawnTable?.meeting) {
    scrollTo(0, 0);
    if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  }
  drawnTable = table;
  if (!table) return;
  const mates = table.people.filter(({ id }) => id !== Number(settings.attendee));
  byId("mates").replaceChildren(...mates.map(card));
  const steps = table.opener.map((textContent) => element("li", { textContent }));
  byId("opener").replaceChildren(...steps);
  byId("rate-this").href = ratingUrl(table.meeting);
}

// No update announces that a check-in has lapsed, or when a timetable's next tables are due. Each
// phone asks at its own moment, and not at all if a table reaches it first.
const refreshDelay = REFRESH_SPREAD_MS * Math.random();
let refreshedAt = live.now;

function refreshIfOutdated() {
  const { state, now } = live;
  const deadlines = [state.presence.until, state.round?.ends_at].map(Date.parse);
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
  if (live.state.seat?.table !== drawnTable) drawTable(live.state.seat?.table);
  draw();
});
drawTable(drawnTable);
draw();
setInterval(draw, TICK_MS);
setInterval(refreshIfOutdated, TICK_MS);

// A report that could not be sent from the topics page goes as soon as there is a connection.
async function sendLeftovers() {
  if (!live.isStale && approved()) await deliver();
}
live.addEventListener("change", () =>
  sendLeftovers().catch((error) => error.isFinal && showProblem(error.message)),
);
