// The steps from picking topics to sending a report. Moving between them fetches nothing.

import { StorageError } from "../../device/device.js";
import { api } from "./api.js";
import { approve, approved, deliver, ledger } from "./parcel.js";
import { byId, element, embedded, fill, onTap, settings, showProblem } from "./page.js";
import { namesOf, picks, pins, startPicker } from "./picker.js";
import { explain, plan } from "./plan.js";
import { answers, askForMissing, startSliders } from "./sliders.js";

const RETRY_MS = 20_000;
const { line, pins: earlierPins, privacy } = embedded("setup");
const steps = [...document.querySelectorAll("[data-step]")];
let server = privacy;
let parcel;

function showStep(shown) {
  explain(server, line.topics.length);
  for (const step of steps) step.hidden = step !== shown;
  shown.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

function keep() {
  ledger.keepPicks(picks());
  ledger.keepAnswers(answers());
}

async function prepare({ kind, epsilon, another }) {
  const entry = await (kind === "topics"
    ? ledger.prepareTopics(pins(), line, epsilon, server, { another })
    : ledger.prepareSliders(privacy.sliders.version, epsilon, server, { another }));
  return entry && { id: entry.id, report: entry.report, replace: another };
}

async function draw() {
  keep();
  const shownTotal = server.spent;
  server = await api("GET", "privacy");
  if (server.spent !== shownTotal) return showStep(steps.at(-2)); // Another device has reported.
  parcel = { pins: pins(), reports: [] };
  for (const item of plan(server).filter(({ sends }) => sends)) {
    const report = await prepare(item);
    if (report) parcel.reports.push(report);
  }
  if (parcel.reports.length) showParcel();
  else await send();
}

// The report is shown as bare numbers. Naming the topic that it points at would invite people to
// send only the reports that they like, and that choice would depend on their picks.
function showParcel() {
  const shown = parcel.reports.map(({ report }) => {
    const textContent = JSON.stringify(report).replaceAll(',"', ', "');
    return element("pre", { className: "panel", textContent });
  });
  byId("reports").replaceChildren(...shown);
  const pinNames = namesOf(parcel.pins).join(", ");
  fill(document, { pinNames, noPins: !pinNames, canGoBack: true, unsent: false });
  showStep(steps.at(-1));
}

async function send() {
  approve(parcel);
  try {
    await deliver();
    location.assign(settings.home);
  } catch (error) {
    fill(document, { unsent: approved(), canGoBack: !approved() });
    throw error;
  }
}

function resend() {
  if (!approved()) return;
  parcel = approved();
  send().catch((error) => error.isFinal && showProblem(error.message));
}

function start() {
  startPicker(ledger.picks, earlierPins, keep);
  startSliders(ledger.answers, keep);
  ledger.keepPicks(ledger.picks); // Find out now whether this browser can save at all.
  for (const button of document.querySelectorAll("[data-move]")) {
    const [from, move] = [button.closest("[data-step]"), Number(button.dataset.move)];
    const isHeld = () => move > 0 && from.dataset.step === "sliders" && askForMissing();
    onTap(button, () => isHeld() || showStep(steps[steps.indexOf(from) + move]));
  }
  steps.at(-2).addEventListener("change", () => explain(server, line.topics.length));
  onTap(byId("draw"), draw);
  onTap(byId("send"), send);

  parcel = approved();
  if (parcel) showParcel();
  else showStep(steps[0]);
  resend();
  addEventListener("online", resend);
  setInterval(resend, RETRY_MS);
}

try {
  start();
} catch (error) {
  if (error instanceof StorageError) fill(document, { noStorage: true });
  else throw error;
}
