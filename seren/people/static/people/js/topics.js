// The steps from picking topics to sending a report. Moving between them fetches nothing.

import { StorageError } from "../../device/device.js";
import { api } from "./api.js";
import { drop, keep, kept } from "./kept.js";
import { approve, approved, deliver, ledger } from "./parcel.js";
import { byId, element, embedded, fill, onTap, settings, showProblem } from "./page.js";
import { namesOf, picks, pins, startPicker } from "./picker.js";
import { explain, plan } from "./plan.js";
import { answers, askForMissing, startSliders } from "./sliders.js";

const RETRY_MS = 20_000;
const { line, pins: cardPins, privacy } = embedded("setup");
const steps = [...document.querySelectorAll("[data-step]")];
const [blurStep, reportStep] = steps.slice(-2);
const options = [...document.querySelectorAll("#levels input, #skip-sliders")];
let server = privacy;
let parcel;

function showStep(shown) {
  explain(server, line.topics.length);
  for (const step of steps) step.hidden = step !== shown;
  shown.querySelector("h1").focus({ preventScroll: true });
  scrollTo(0, 0);
}

// Each step is an entry in the history, so that the phone's Back button goes back by one.
function advanceTo(step) {
  if (history.state !== step.dataset.step) history.pushState(step.dataset.step, "");
  showStep(step);
}

function followHistory() {
  const step = steps.find(({ dataset }) => dataset.step === history.state) ?? steps[0];
  // The report's parcel may no longer fit the choices, and Forward is no way past the questions.
  if (step === reportStep || (step === blurStep && askForMissing())) history.back();
  else showStep(step);
}

function keepChoices() {
  ledger.keepPicks(picks());
  ledger.keepAnswers(answers());
  keep("options", options.filter(({ checked }) => checked).map(({ value }) => value));
  if (String(pins()) === String(cardPins)) drop("pins");
  else keep("pins", pins());
  // A pin that is taken back stays private, even if a parcel with it is waiting for a connection.
  const waiting = approved();
  if (waiting) approve({ ...waiting, pins: waiting.pins.filter((pin) => pins().includes(pin)) });
}

async function prepare({ kind, epsilon, another }) {
  const entry = await (kind === "topics"
    ? ledger.prepareTopics(pins(), line, epsilon, server, { another })
    : ledger.prepareSliders(privacy.sliders.version, epsilon, server, { another }));
  return entry && { id: entry.id, report: entry.report, replace: another };
}

async function draw() {
  keepChoices();
  const shownTotal = server.spent;
  server = await api("GET", "privacy");
  if (server.spent !== shownTotal) return showStep(blurStep); // Another device has reported.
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
  advanceTo(reportStep);
}

function send() {
  approve(parcel);
  return sendApproved();
}

async function sendApproved() {
  try {
    await deliver();
    location.replace(settings.home);
  } catch (error) {
    fill(document, { unsent: approved(), canGoBack: !approved() });
    throw error;
  }
}

function resend() {
  if (approved()) sendApproved().catch((error) => error.isFinal && showProblem(error.message));
}

function start() {
  startPicker(ledger.picks, kept("pins") ?? cardPins);
  startSliders(ledger.answers, keepChoices);
  for (const box of options) box.checked ||= kept("options")?.includes(box.value);
  ledger.keepPicks(ledger.picks); // Find out now whether this browser can save at all.
  for (const button of document.querySelectorAll("[data-next]")) {
    const from = button.closest("[data-step]");
    const isHeld = () => from.dataset.step === "sliders" && askForMissing();
    onTap(button, () => isHeld() || advanceTo(steps[steps.indexOf(from) + 1]));
  }
  for (const back of document.querySelectorAll("[data-back]")) onTap(back, () => history.back());
  addEventListener("popstate", followHistory);
  document.addEventListener("change", keepChoices);
  blurStep.addEventListener("change", () => explain(server, line.topics.length));
  onTap(byId("draw"), draw);
  onTap(byId("send"), send);

  parcel = approved();
  if (parcel) showParcel();
  else followHistory();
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
