// The attendee's state, kept current from the event's stream.

import { api } from "./api.js";
import { keep, kept } from "./kept.js";
import { settings } from "./page.js";

const LONGEST_RETRY_MS = 20_000;

/** How each kind of update changes the state. An update carries all that is needed. */
const UPDATES = {
  presence(state, presence) {
    state.presence = presence;
  },
  round(state, round) {
    if (round.number > (state.round?.number ?? 0)) {
      state.seat = null;
      state.next_round = { number: round.number + 1, starts_at: null };
    }
    if (round.number >= (state.round?.number ?? 0)) state.round = round;
  },
  seat(state, seat) {
    UPDATES.round(state, seat.round);
    if (seat.round.number < state.round.number) return;
    const [before, after] = [state.seat?.table?.meeting, seat.table?.meeting];
    if (before !== after) {
      const others = state.unrated.filter((meeting) => meeting !== before && meeting !== after);
      state.unrated = after ? [after, ...others] : others;
    }
    state.seat = seat;
    state.has_met ||= Boolean(after);
  },
  timetable(state, timetable) {
    Object.assign(state, timetable);
  },
  message(state, message) {
    // One's own comes twice: on the stream, and as the answer to sending it.
    if (!state.messages.some(({ id }) => id === message.id)) state.messages.push(message);
  },
  announcement(state, announcement) {
    state.announcement = announcement;
  },
  connection(state, { id, name }) {
    state.connections = [...state.connections.filter((other) => other.id !== id), { id, name }];
  },
  staff_action(state, action) {
    state.staff_action = action;
  },
  // Not from the stream: the phone's own rating has been accepted.
  rated(state, meeting) {
    state.unrated = state.unrated.filter((other) => other !== meeting);
  },
};

/** Fires "change" whenever `state` or `isStale` does. */
export class Live extends EventTarget {
  isStale = false;
  #clockLead;
  #source;
  #stream;
  #retry;
  #failures = 0;

  /** Without a `state` it fetches one, and meanwhile starts from the last saved, if any. */
  constructor(state, { source = "snapshot" } = {}) {
    super();
    this.#source = settings.home + source;
    if (state) {
      // The page's state is as old as the page, whose scripts may have taken seconds to load.
      const [page] = performance.getEntriesByType("navigation");
      this.#adopt(state, performance.now() - (page?.responseStart ?? 0));
    } else {
      ({ state: this.state, clockLead: this.#clockLead } = kept("home") ?? {});
      this.isStale = true;
      this.refresh();
    }
    addEventListener("storage", ({ key }) => key?.endsWith(":blocked") && this.#changed());
    addEventListener("offline", () => this.#fail());
    addEventListener("online", () => this.#listen());
    // A sleeping phone's connection can die without a word.
    document.addEventListener("visibilitychange", () => document.hidden || this.#listen());
  }

  /** The server's time, which a phone's own clock may be far from. */
  get now() {
    return Date.now() + this.#clockLead;
  }

  /** Those at the table, less oneself and the blocked. */
  get mates() {
    const people = this.state.seat?.table?.people ?? [];
    return people.filter(({ id }) => id !== Number(settings.attendee) && !this.hides(id));
  }

  hides(person) {
    return kept("blocked")?.includes(person);
  }

  /** For the page that is kept for offline. Returns whether the browser could. */
  save() {
    return keep("home", { state: this.state, clockLead: this.#clockLead });
  }

  apply(kind, payload) {
    UPDATES[kind](this.state, payload);
    this.#changed();
  }

  async refresh() {
    try {
      this.#adopt(await api("GET", this.#source));
    } catch (error) {
      if (error.isSignedOut) location.assign(settings.home);
      else this.#fail();
    }
  }

  #adopt(state, age = 0) {
    this.state = state;
    keep("blocked", state.blocked);
    this.#clockLead = Date.parse(state.server_time) + age - Date.now();
    this.#listen();
    this.#changed();
  }

  #listen() {
    if (!this.state) return this.refresh();
    this.#hangUp();
    const stream = new EventSource(`${settings.api}stream?cursor=${this.state.cursor}`);
    this.#stream = stream;
    stream.onopen = () => {
      this.#failures = 0;
      this.#changed({ isStale: false });
    };
    stream.onerror = () => {
      // The browser retries a dropped connection by itself, but not a refused one.
      if (stream.readyState === EventSource.CLOSED) this.#fail();
      else this.#changed({ isStale: true });
    };
    for (const kind of Object.keys(UPDATES)) {
      stream.addEventListener(kind, ({ data, lastEventId }) => {
        this.state.cursor = Number(lastEventId);
        this.apply(kind, JSON.parse(data));
      });
    }
    stream.addEventListener("reset", () => this.refresh());
    stream.addEventListener("signed_out", () => location.assign(settings.home));
  }

  #fail() {
    this.#hangUp();
    // At a random moment, so that a hall does not come back all at once.
    const longest = Math.min(LONGEST_RETRY_MS, 2000 * 2 ** this.#failures++);
    this.#retry = setTimeout(() => this.refresh(), (longest * (1 + Math.random())) / 2);
    this.#changed({ isStale: true });
  }

  #hangUp() {
    clearTimeout(this.#retry);
    this.#stream?.close();
  }

  #changed(changes) {
    Object.assign(this, changes);
    if (this.state) this.dispatchEvent(new Event("change"));
  }
}
