// What the home screen says for a state at a moment: the values for its templates.

import { settings } from "./page.js";

const format = (options) =>
  new Intl.DateTimeFormat(document.documentElement.lang, { timeZone: settings.zone, ...options });
const CLOCK = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" };
const TIME = format(CLOCK);
const DAY_AND_TIME = format({ weekday: "short", day: "numeric", month: "short", ...CLOCK });
const written = (moment, style) => (moment ? style.format(Date.parse(moment)) : "");

export const clockTime = (moment) => written(moment, TIME);

function countdown(milliseconds) {
  const seconds = Math.max(0, Math.ceil(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

function screen({ event_ended, presence, seat }, isRunning) {
  if (event_ended) return "ended";
  if (isRunning && seat?.table) return "seated";
  if (presence.state === "away") return "away";
  if (presence.state === "asked") return "onHold";
  if (presence.state !== "here") return "resting";
  if (!isRunning || !seat || seat.reason.code === "left") return "waiting";
  return seat.reason.code === "moving" ? "moving" : "noSeat";
}

const SCREENS = ["ended", "seated", "away", "onHold", "resting", "waiting", "moving", "noSeat"];

/** `answered` lists the meetings whose ratings are waiting to be sent. */
export function scene(state, now, answered = []) {
  const { round, seat, next_round: next, presence: { state: presence } } = state;
  const isAhead = (moment) => Date.parse(moment) > now;
  const isRunning = round?.state === "published" && isAhead(round.ends_at);
  const shown = screen(state, isRunning);
  const table = shown === "seated" ? seat.table : null;
  const walking = isAhead(round?.starts_at);
  const checkInClosed = isAhead(state.check_in_opens_at) && !isRunning;
  const toRate = state.unrated.filter((meeting) => !answered.includes(meeting));
  const unrated = table || state.event_ended ? undefined : toRate[0];
  return {
    ...Object.fromEntries(SCREENS.map((name) => [name, name === shown])),
    unseated: !table,
    needsTopics: state.needs_topics && !table && !state.event_ended,
    closingDue: state.has_met && !state.has_closed && (shown === "away" || shown === "ended"),
    noContact: !state.has_contact,
    checkedIn: presence !== "away" && !state.event_ended,
    here: presence === "here",
    asked: presence === "asked" && !state.event_ended,
    skipping: presence === "skipping",
    paused: presence === "paused",
    canPause: presence !== "paused",
    restingNext: presence === "skipping" || presence === "paused",
    checkInOpen: !checkInClosed,
    checkInClosed,
    checkInOpensAt: written(state.check_in_opens_at, DAY_AND_TIME),
    nextRound: next.number,
    timetabled: isAhead(next.starts_at),
    nextStartsAt: written(next.starts_at, DAY_AND_TIME),
    reason: seat?.reason?.text ?? "",
    toRate: unrated,
    unratedRound: unrated?.split("-")[0] ?? "",
    ...(table && {
      round: round.number,
      table: table.number,
      room: table.room,
      directions: table.directions,
      walking,
      talking: !walking,
      countdown: countdown(Date.parse(walking ? round.starts_at : round.ends_at) - now),
      startsAt: written(round.starts_at, TIME),
      endsAt: written(round.ends_at, TIME),
    }),
  };
}
