// Which reports the attendee's choices call for, and what they would reveal.

import { MAX_TOTAL_EPSILON, MIN_EPSILON, guessRates } from "../../device/device.js";
import { ledger } from "./parcel.js";
import { byId, fill } from "./page.js";
import { picks, pins } from "./picker.js";

const levels = [...byId("levels").querySelectorAll("input")];
const percent = new Intl.NumberFormat(document.documentElement.lang, {
  style: "percent",
  maximumSignificantDigits: 2,
});

function epsilonAt(level, kind, server) {
  const most = kind === "topics" ? server.topic_epsilon : server.slider_epsilon;
  return Math.max(MIN_EPSILON, Math.floor(100 * most * Number(level.value)) / 100);
}

/** One item for each kind of report that the attendee takes part in. */
export function plan(server) {
  const level = levels.find(({ checked }) => checked);
  const answersSliders = server.sliders && byId("skip-sliders")?.checked === false;
  return (answersSliders ? ["topics", "sliders"] : ["topics"]).map((kind) => {
    const entry = ledger.latest(kind);
    const isHeld = server.kinds.includes(kind);
    const wasSent = isHeld || entry?.acknowledged;
    const another = Boolean(wasSent) && document.querySelector(`[data-another=${kind}]`).checked;
    const isDrawn = entry?.acknowledged === false;
    const sends = another || !isHeld;
    const draws = !isDrawn && (another || !wasSent);
    const epsilon = epsilonAt(level, kind, server);
    return { kind, epsilon, wasSent, another, isDrawn, sends, draws };
  });
}

export function explain(server, leaves) {
  const items = plan(server);
  const [topics, sliders] = items;
  const drawn = items.filter(({ draws }) => draws);
  const cost = drawn.reduce((sum, { epsilon }) => sum + Math.round(100 * epsilon), 0);
  const spent = ledger.spent(server);
  const overBudget = cost > 0 && cost + Math.round(100 * spent) > 100 * MAX_TOTAL_EPSILON;
  const hasReport = items.some(({ sends }) => sends);
  const hidden = Math.max(1, picks().length - pins().length);
  for (const level of levels) {
    const rates = guessRates(leaves, epsilonAt(level, "topics", server), hidden);
    fill(level.parentElement, { rate: percent.format(rates.withReport) });
  }
  fill(document, {
    blindRate: percent.format(hidden / leaves),
    reported: server.kinds.includes("topics"),
    hasSent: topics.wasSent || sliders?.wasSent,
    sentTopics: topics.wasSent,
    sentSliders: sliders?.wasSent,
    alreadyDrawn: items.some(({ isDrawn, sends }) => isDrawn && sends),
    willDraw: drawn.length,
    drawsTopics: topics.draws,
    spent,
    cost: cost / 100,
    overBudget,
    hasReport,
    onlyPins: !hasReport,
  });
  byId("draw").disabled = overBudget;
}
