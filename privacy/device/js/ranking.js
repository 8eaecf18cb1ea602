// Suggestions, ranked in the browser from the bundle that everyone downloads: the twin of
// ../ranking.py. docs/recommender.md specifies both. Nothing here touches the network or storage.

const DEFAULT_LIMIT = 10;
// The cosine above which a pick or a tap is related enough to be given as the reason.
const RELATED = 0.3;
// Scores that agree this far are tied, so that rounding cannot make two languages disagree.
const SCORE_SCALE = 1e6;

function dot(a, b) {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

// Hyperbolic space of curvature −c, which is Euclidean at c = 0.
class Geometry {
  constructor(curvature) {
    this.c = curvature;
    this.root = Math.sqrt(curvature);
  }

  point(at) {
    const square = dot(at, at);
    const gamma = Math.sqrt(1 + this.c * square);
    return { at, square, gamma, radius: this.#arc((2 * square) / (1 + gamma)) };
  }

  midpoint(weighted, originWeight, dimensions) {
    const total = new Array(dimensions).fill(0);
    let mass = originWeight;
    for (const { weight, point } of weighted) {
      const { at } = point;
      for (let i = 0; i < dimensions; i++) total[i] += weight * at[i];
      mass += weight * point.gamma;
    }
    const scale = Math.sqrt(mass * mass - this.c * dot(total, total));
    for (let i = 0; i < dimensions; i++) total[i] /= scale;
    return this.point(total);
  }

  // Half of what the squared distance falls short of the two squared radii.
  closeness(a, b) {
    const rise = (a.square - b.square) / (a.gamma + b.gamma);
    const distance = this.#arc(a.square + b.square - 2 * dot(a.at, b.at) - this.c * rise * rise);
    return (a.radius * a.radius + b.radius * b.radius - distance * distance) / 2;
  }

  // Closeness on a scale up to 1: a cosine in flat space, and 0 with the origin.
  likeness(a, b) {
    return a.radius && b.radius ? this.closeness(a, b) / (a.radius * b.radius) : 0;
  }

  #arc(squaredChord) {
    const chord = Math.sqrt(Math.max(squaredChord, 0));
    return this.root ? (2 * Math.asinh((this.root * chord) / 2)) / this.root : chord;
  }
}

const known = (ids, cards) => ids.filter((id, at) => cards.has(id) && ids.indexOf(id) === at);
const squaredWeight = (anchors) => anchors.reduce((sum, { weight }) => sum + weight * weight, 0);

// The cards with the highest scores; ties stay in the order given.
function best(cards, scoreOf, limit) {
  const scores = cards.map((card) => Math.floor(scoreOf(card) * SCORE_SCALE + 0.5) / SCORE_SCALE);
  // Sorting bare numbers is native and quick; only the cards that make the cut need a comparator.
  const cut = new Float64Array(scores).sort()[cards.length - limit] ?? -Infinity;
  const kept = [];
  scores.forEach((score, at) => score >= cut && kept.push({ card: cards[at], score }));
  return kept.sort((a, b) => b.score - a.score).slice(0, Math.max(limit, 0));
}

// Ranks one bundle. `picks` are topic ids and `taps` item ids; unknown ones are ignored.
export class Ranker {
  #space;
  #geometry;
  #topics;
  #items;
  #people;
  #dimensions;

  constructor(bundle) {
    this.#space = bundle.space;
    this.#geometry = new Geometry(bundle.space.curvature);
    const placed = (cards, kind, weight) =>
      new Map(
        cards.map((card) => [card.id, { card, kind, weight, point: this.#geometry.point(card.at) }]),
      );
    this.#topics = placed(bundle.topics, "topic", bundle.space.pick_weight);
    this.#items = placed(bundle.items, "item", 1);
    this.#people = bundle.people;
    this.#dimensions = (bundle.topics[0] ?? bundle.items[0])?.at.length ?? 0;
  }

  // The best items of a kind, leaving out those that are tapped or excluded.
  rankItems(kind, picks, taps, exclude = [], limit = DEFAULT_LIMIT) {
    const owner = this.#profile(picks, taps);
    const hidden = new Set([...taps, ...exclude]);
    const shown = [...this.#items.values()].filter(
      ({ card }) => card.kind === kind && !hidden.has(card.id),
    );
    const scoreOf = ({ card, point }) =>
      card.bias + this.#space.sharpness * this.#geometry.closeness(owner.point, point);
    return best(shown, scoreOf, limit).map(({ card: { card, point }, score }) => ({
      id: card.id,
      score,
      why: this.#why(card.topics, point, owner),
    }));
  }

  // The people whose pins are most like the owner. Exclude the owner's own id.
  rankPeople(picks, taps, exclude = [], limit = DEFAULT_LIMIT) {
    const owner = this.#profile(picks, taps);
    const hidden = new Set(exclude);
    const shown = this.#people.filter((person) => !hidden.has(person.id));
    const scoreOf = (person) => this.#affinity(owner, this.#profile(person.pins, []));
    return best(shown, scoreOf, limit).map(({ card, score }) => ({
      id: card.id,
      score,
      why: this.#why(card.pins, this.#profile(card.pins, []).point, owner),
    }));
  }

  // The owner on the map: the midpoint of their picks and of their taps' topics.
  placeOnDisc(picks, taps) {
    const plane = new Geometry(1);
    const lift = (weight, topic) => {
      const { disc } = this.#topics.get(topic).card;
      return { weight, point: plane.point(disc.map((x) => (2 * x) / (1 - dot(disc, disc)))) };
    };
    const lifted = known(picks, this.#topics).map((pick) => lift(this.#space.pick_weight, pick));
    for (const tap of known(taps, this.#items)) {
      const topics = known(this.#items.get(tap).card.topics, this.#topics);
      lifted.push(...topics.map((topic) => lift(1 / topics.length, topic)));
    }
    const middle = plane.midpoint(lifted, lifted.length ? 0 : 1, 2);
    return middle.at.map((x) => x / (1 + middle.gamma));
  }

  // Someone's known picks and taps, their midpoint, and the length of their vector of weights.
  #profile(picks, taps) {
    const anchors = known(picks, this.#topics).map((id) => this.#topics.get(id));
    for (const id of known(taps, this.#items)) anchors.push(this.#items.get(id));
    return {
      anchors,
      point: this.#geometry.midpoint(anchors, this.#space.origin_weight, this.#dimensions),
      length: Math.sqrt(squaredWeight(anchors)),
    };
  }

  // How near two people are in the space, plus the cosine of what they share exactly.
  #affinity(a, b) {
    const both = squaredWeight(b.anchors.filter((anchor) => a.anchors.includes(anchor)));
    const shared = both && both / (a.length * b.length);
    const reach = Math.sqrt(a.point.radius * b.point.radius);
    return shared + reach * this.#geometry.likeness(a.point, b.point);
  }

  // The reason is a pick that the card names, or else the most related pick or tap.
  #why(topics, point, { anchors }) {
    const named = anchors.find(({ kind, card }) => kind === "topic" && topics.includes(card.id));
    const [nearest] = best(anchors, (anchor) => this.#geometry.likeness(point, anchor.point), 1);
    const reason = named ?? (nearest?.score > RELATED ? nearest.card : null);
    return reason && { [reason.kind]: reason.card.id };
  }
}
