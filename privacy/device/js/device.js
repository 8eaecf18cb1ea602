// All that a browser does with private picks: the twin of the Python package around this folder.
// docs/device-spec.md specifies both. No error quotes a pick or an answer.

export const MAX_PICKS = 8;
export const MAX_TOTAL_EPSILON = 8;
export const MIN_EPSILON = 0.1;
const MAX_EPSILON = 1000;
const MAX_LEAVES = 2000;
const MECHANISM_VERSION = 1;
const LOW_WEIGHT = 2 ** 16;
const GRID_STEPS = 2 ** 12;
const ROUNDING_STEPS = 2 ** 20;
const SERIES_SCALE = 2n ** 64n;
const MAX_SLOT_HUNDREDTHS = 1600;

export class ReportError extends Error {
  name = "ReportError";
}
export class BudgetError extends ReportError {
  name = "BudgetError";
}
export class StorageError extends Error {
  name = "StorageError";
}

// The mechanism. ε is in hundredths, and `below(n)` gives a uniform integer in [0, n).

export function secureBelow(bound) {
  // Values past the last whole multiple of the bound would favour small results.
  const limit = 2 ** 53 - (2 ** 53 % bound);
  for (;;) {
    const [upper, lower] = crypto.getRandomValues(new Uint32Array(2));
    const value = (upper >>> 11) * 2 ** 32 + lower;
    if (value < limit) return value % bound;
  }
}

const divide = (a, b) => (a - (a % b)) / b;
const ascending = (numbers) => [...numbers].sort((a, b) => a - b);
const isWithin = (value, low, high) => typeof value === "number" && value >= low && value <= high;

function toHundredths(epsilon) {
  if (!isWithin(epsilon, MIN_EPSILON, MAX_EPSILON)) {
    throw new ReportError(`Epsilon must be a number from ${MIN_EPSILON} to ${MAX_EPSILON}.`);
  }
  const hundredths = Math.round(epsilon * 100);
  if (Math.abs(epsilon * 100 - hundredths) > 1e-6) {
    throw new ReportError("Epsilon must be a multiple of 0.01.");
  }
  return hundredths;
}

/** LOW_WEIGHT × e^(ε/k) from the Taylor series, with every step rounded down. */
function highWeight(hundredths, k = 1) {
  const exponent = BigInt(Math.min(hundredths, MAX_SLOT_HUNDREDTHS * k));
  let total = 0n;
  for (let term = SERIES_SCALE, order = 1; term > 0n; order++) {
    total += term;
    term = (term * exponent) / BigInt(100 * k * order);
  }
  return Number((total * BigInt(LOW_WEIGHT)) / SERIES_SCALE);
}

function table(points, width, high) {
  const total = width * high + (points - 1) * LOW_WEIGHT;
  return { points, width, high, bins: points + width - 1, total };
}

export function vectorMechanism(hundredths, k) {
  const high = highWeight(hundredths, k);
  // The square is at most 2^26, where the floor of a floating-point root is exact.
  const twiceWidth = Math.floor(Math.sqrt(divide(4 * GRID_STEPS ** 2 * LOW_WEIGHT, high)));
  return table(GRID_STEPS + 1, divide(twiceWidth + 1, 2), high);
}

/** How many neighbouring leaves a report points at; see centre_width in topic_line.py. */
function centreWidth(hundredths, leaves) {
  const [e, n, high, low] = [hundredths, leaves, highWeight(hundredths), LOW_WEIGHT].map(BigInt);
  const numerator = ((e - 100n) * high + 100n * low) * low;
  const denominator = high * (100n * high - (100n + e) * low);
  return Math.max(1, Number((2n * n * numerator + denominator) / (2n * denominator)));
}

export function topicMechanism(hundredths, leaves) {
  return table(leaves, centreWidth(hundredths, leaves), highWeight(hundredths));
}

function drawBin({ width, high, total }, point, below) {
  const ticket = below(total);
  if (ticket < width * high) return point + divide(ticket, high);
  const outside = divide(ticket - width * high, LOW_WEIGHT);
  return outside < point ? outside : outside + width;
}

/** A uniform k-subset of the slots, by Floyd's algorithm. */
function sampleSlots(k, dimensions, below) {
  const chosen = new Set();
  for (let last = dimensions - k; last < dimensions; last++) {
    const slot = below(last + 1);
    chosen.add(chosen.has(slot) ? last : slot);
  }
  return ascending(chosen);
}

function gridPoint(value, below) {
  const fine = Math.floor((value + 1) * ((GRID_STEPS * ROUNDING_STEPS) / 2));
  return divide(fine + below(ROUNDING_STEPS), ROUNDING_STEPS);
}

// Reports. Pages get theirs from a Ledger; only tests pass `below`.

function report(kind, line, hundredths, slots, bins) {
  const epsilon = hundredths / 100;
  return { kind, mechanism: MECHANISM_VERSION, line, epsilon, k: slots.length, slots, bins };
}

function distinctPicks(picks) {
  const distinct = [...new Set(picks)];
  if (distinct.length > MAX_PICKS) throw new ReportError(`Pick at most ${MAX_PICKS} topics.`);
  return distinct;
}

function positions(chosen, topics) {
  const found = new Set(Array.from(chosen, (topic) => topics.indexOf(topic)));
  if (found.has(-1)) throw new ReportError("A picked topic is not on this event's topic line.");
  return [...found];
}

/** The picks repeat from a random start, so that each is equally likely in every slot. */
function fillSlots(picks, pinned, topics, below) {
  if (!isWithin(topics.length, 1, MAX_LEAVES)) {
    throw new ReportError(`A topic line must have 1 to ${MAX_LEAVES} topics.`);
  }
  if (new Set(topics).size !== topics.length) {
    throw new ReportError("A topic line must not list a topic twice.");
  }
  const shown = positions(pinned, topics);
  const hidden = positions(distinctPicks(picks), topics).filter((leaf) => !shown.includes(leaf));
  const candidates = ascending(hidden.length ? hidden : shown);
  if (!candidates.length) candidates.push(below(topics.length));
  const start = below(candidates.length);
  const pickIn = (_, slot) => candidates[(start + slot) % candidates.length];
  return Array.from({ length: MAX_PICKS }, pickIn);
}

/** `line` is {version, topics}, as the server gives it. Ids are compared with ===. */
export function drawTopics(picks, pinned, line, epsilon, below = secureBelow) {
  const hundredths = toHundredths(epsilon);
  const vector = fillSlots(picks, pinned, line.topics, below);
  const slots = sampleSlots(1, MAX_PICKS, below);
  const bin = drawBin(topicMechanism(hundredths, line.topics.length), vector[slots[0]], below);
  return report("topics", line.version, hundredths, slots, [bin]);
}

export function drawSliders(values, version, epsilon, below = secureBelow) {
  if (!values.length || !Array.from(values).every((value) => isWithin(value, -1, 1))) {
    throw new ReportError("Slider values must be one or more numbers from -1 to 1.");
  }
  const hundredths = toHundredths(epsilon);
  const k = Math.max(1, Math.min(values.length, divide(hundredths, 250)));
  const mechanism = vectorMechanism(hundredths, k);
  const slots = sampleSlots(k, values.length, below);
  const bins = slots.map((slot) => drawBin(mechanism, gridPoint(values[slot], below), below));
  return report("sliders", version, hundredths, slots, bins);
}

/**
 * How often the best single guess names one of someone's `picks` private topics, for a guesser to
 * whom every set of picks is equally likely. Knowing what is popular would raise both rates.
 */
export function guessRates(leaves, epsilon, picks = 1) {
  if (!isWithin(picks, 1, leaves)) {
    throw new ReportError("The number of picks must be from 1 to the number of topics.");
  }
  const { bins, high, total } = topicMechanism(toHundredths(epsilon), leaves);
  const namesTheNoisedPick = (bins * high) / (leaves * total);
  const namesAnotherPick = ((1 - namesTheNoisedPick) * (picks - 1)) / Math.max(1, leaves - 1);
  return { withoutReport: picks / leaves, withReport: namesTheNoisedPick + namesAnotherPick };
}

// Storage.

const CATCH_UP_ATTEMPTS = 100;
const CATCH_UP_PAUSE_MS = 20;
const storageError = (cause) =>
  new StorageError("This browser's storage cannot be used, so no report can be drawn.", { cause });

function read(key, initial) {
  try {
    return JSON.parse(localStorage.getItem(key)) ?? initial;
  } catch (error) {
    throw storageError(error.name); // A parser's message would quote the stored text.
  }
}

function write(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
  } catch (error) {
    throw storageError(error.name);
  }
}

/**
 * Call `work(revision)` while no other tab can, and keep the revision that it returns.
 * An IndexedDB transaction is the lock, because Web Locks need HTTPS and venues often lack it.
 */
function locked(key, work) {
  return new Promise((resolve, reject) => {
    const fail = (error) => reject(storageError(error?.name));
    let opening;
    try {
      opening = indexedDB.open("seren-ledger");
    } catch (error) {
      return fail(error);
    }
    opening.onerror = () => fail(opening.error);
    opening.onupgradeneeded = () => opening.result.createObjectStore("revisions");
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("revisions", "readwrite");
      transaction.oncomplete = resolve;
      transaction.onabort = () => fail(transaction.error);
      const revisions = transaction.objectStore("revisions");
      revisions.get(key).onsuccess = ({ target }) => {
        try {
          revisions.put(work(target.result ?? 0), key);
        } catch (error) {
          reject(error);
        }
      };
      opening.result.close();
    };
  });
}

/**
 * One attendee's memory of one event, in localStorage under `name`.
 *
 * `server` is {spent, kinds}: the total ε and the kinds of report that the server says it holds.
 * Each `prepare*` resolves to the entry to send, {id, report, acknowledged}, or to null when there
 * is nothing to send; `id` is the idempotency key. Pass {another: true} only when the attendee,
 * shown their total, asks to replace their report.
 */
export class Ledger {
  #key;

  constructor(name) {
    this.#key = `seren:${name}`;
  }

  get picks() {
    return read(`${this.#key}:picks`, []);
  }

  get answers() {
    return read(`${this.#key}:answers`, []);
  }

  keepPicks(picks) {
    write(`${this.#key}:picks`, distinctPicks(picks));
  }

  /** Remember the slider answers, each scaled to [-1, 1]. */
  keepAnswers(answers) {
    write(`${this.#key}:answers`, [...answers]);
  }

  /** The running total: the larger of this device's count and the server's. */
  spent(server) {
    return runningTotal(this.#read(), server) / 100;
  }

  latest(kind) {
    return this.#read().entries[kind] ?? null;
  }

  prepareTopics(pinned, line, epsilon, server, { another = false } = {}) {
    // Failing on a pick that has left the line would show the server who had picked it.
    const onLine = (pick) => line.topics.includes(pick);
    const draw = () => drawTopics(this.picks.filter(onLine), pinned, line, epsilon);
    return this.#prepare("topics", draw, server, another);
  }

  prepareSliders(version, epsilon, server, { another = false } = {}) {
    const draw = () => drawSliders(this.answers, version, epsilon);
    return this.#prepare("sliders", draw, server, another);
  }

  /** Record the server's final answer. A refused report stays paid for: it was seen. */
  acknowledge(id) {
    return this.#edit((state) => {
      const entry = Object.values(state.entries).find((stored) => stored.id === id);
      if (entry) entry.acknowledged = true;
    });
  }

  async #prepare(kind, draw, server, another) {
    // Saved by itself, so that a refusal below does not forget the server's count.
    await this.#edit((state) => (state.spent = runningTotal(state, server)));
    return this.#edit((state) => {
      const entry = state.entries[kind];
      if (entry && !entry.acknowledged) return entry;
      if (!another && server.kinds.includes(kind)) return null;
      // A server that lost the report gets it again, never fresh noise.
      if (!another && entry) return entry;
      const drawn = draw();
      const spent = state.spent + toHundredths(drawn.epsilon);
      if (spent > MAX_TOTAL_EPSILON * 100) {
        throw new BudgetError(
          `This report (epsilon ${drawn.epsilon}) would take your total for the event ` +
            `from ${state.spent / 100} to above the limit of ${MAX_TOTAL_EPSILON}.`,
        );
      }
      state.spent = spent;
      state.entries[kind] = { id: randomId(), report: drawn, acknowledged: false };
      return state.entries[kind];
    });
  }

  #read() {
    const state = read(this.#key, { revision: 0, spent: 0, entries: {} });
    if (!Number.isInteger(state.spent) || !state.entries) throw storageError("damaged ledger");
    return state;
  }

  // Another tab's write to localStorage can arrive after its lock is released, so wait for the
  // revision that the lock names. One that never arrives means that the storage was emptied.
  async #edit(change) {
    for (let attempt = 1; ; attempt++) {
      let outcome;
      await locked(this.#key, (revision) => {
        const state = this.#read();
        if (state.revision < revision && attempt < CATCH_UP_ATTEMPTS) return revision;
        outcome = { value: change(state) };
        write(this.#key, { ...state, revision: revision + 1 });
        return revision + 1;
      });
      if (outcome) return outcome.value;
      await new Promise((resolve) => setTimeout(resolve, CATCH_UP_PAUSE_MS));
    }
  }
}

function runningTotal(state, server) {
  if (!isWithin(server.spent, 0, 2 ** 31 - 1)) {
    throw new ReportError("The server's count of epsilon spent is not a valid number.");
  }
  return Math.max(state.spent, Math.round(server.spent * 100));
}

function randomId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
