// A banner that calls someone to their table while they are looking at something else.

import { byId, fill } from "./page.js";
import { scene } from "./scene.js";

/** The meeting that is already on screen needs no call. */
export function callToTable(live, shownMeeting) {
  const { seated, table = "", room = "" } = scene(live.state, live.now);
  const called = seated && live.state.seat.table.meeting !== shownMeeting;
  fill(byId("table-call"), { called, calledTo: table, calledRoom: room });
}
