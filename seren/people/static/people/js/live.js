// The attendee's state, kept current from the event's stream.

import { api } from "./api.js";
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
  },
};

/** Fires "change" whenever `state` or `isStale` does. */
export class Live extends EventTarget {
  isStale = false;
  #clockLead;
  #stream;
  #retry;
  #failures = 0;

  constructor(state) {
    super();
    // The page's state is as old as the page, whose scripts may have taken seconds to load.
    const [page] = performance.getEntriesByType("navigation");
    this.#adopt(state, performance.now() - (page?.responseStart ?? 0));
    addEventListener("offline", () => this.#fail());
    addEventListener("online", () => this.#listen());
    // A sleeping phone's connection can die without a word.
    document.addEventListener("visibilitychange", () => document.hidden || this.#listen());
  }

  /** The server's time, which a phone's own clock may be far from. */
  get now() {
    return Date.now() + this.#clockLead;
  }

  async refresh() {
    try {
      this.#adopt(await api("GET", "state"));
    } catch (error) {
      if (error.isSignedOut) location.assign(settings.home);
      else this.#fail();
    }
  }

  #adopt(state, age = 0) {
    this.state = state;
    this.#clockLead = Date.parse(state.server_time) + age - Date.now();
    this.#listen();
    this.#changed();
  }

  #listen() {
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
    for (const [kind, apply] of Object.entries(UPDATES)) {
      stream.addEventListener(kind, ({ data, lastEventId }) => {
        apply(this.state, JSON.parse(data));
        this.state.cursor = Number(lastEventId);
        this.#changed();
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
    Object.assign(this, changes).dispatchEvent(new Event("change"));
  }
}
