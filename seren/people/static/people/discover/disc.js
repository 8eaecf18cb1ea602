// Drawing the Poincaré disc in SVG. Points come in the unit disc, which is drawn at RADIUS.

const RADIUS = 158;
const RIM_TEXT = 170;
const LINE_HEIGHT = 15;
const LONGEST_LABEL = 140;
// With more topics than this, only the picks are named on the disc.
const FEW_TOPICS = 24;
const GEODESIC_STEPS = 24;

const square = ([x, y]) => x * x + y * y;
const scaled = (point, factor) => point.map((x) => x * factor);
const polar = (radius, angle) => scaled([Math.cos(angle), Math.sin(angle)], radius);

export function distance(a, b) {
  const gap = square([a[0] - b[0], a[1] - b[1]]);
  return Math.acosh(1 + (2 * gap) / ((1 - square(a)) * (1 - square(b))));
}

// The shortest way is straight in the Klein model, so walk there and map each step back.
function geodesic(from, to) {
  const [a, b] = [from, to].map((point) => scaled(point, 2 / (1 + square(point))));
  return Array.from({ length: GEODESIC_STEPS + 1 }, (_, step) => {
    const klein = a.map((x, axis) => x + ((b[axis] - x) * step) / GEODESIC_STEPS);
    return scaled(klein, RADIUS / (1 + Math.sqrt(1 - square(klein))));
  });
}

function add(parent, tag, attributes, text = "") {
  const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) shape.setAttribute(name, value);
  shape.textContent = text;
  return parent.appendChild(shape);
}

function addDot(svg, point, r, kind) {
  const [cx, cy] = scaled(point, RADIUS);
  return add(svg, "circle", { cx, cy, r, class: kind });
}

function shorten(label, width) {
  const [characters, share] = [[...label.textContent], width / label.getComputedTextLength()];
  if (share >= 1) return;
  const fitting = Math.max(Math.floor(characters.length * share) - 2, 0);
  label.textContent = `${characters.slice(0, fitting).join("").trimEnd()}…`;
}

/** An arc outside the area's topics, with as much of its name as fits and at least its number. */
function addArea(svg, { name, number, topics }, step) {
  const sum = (axis) => topics.reduce((total, { disc }) => total + disc[axis], 0);
  const middle = Math.atan2(sum(1), sum(0));
  const offset = ({ disc: [x, y] }) => Math.acos(Math.cos(Math.atan2(y, x) - middle));
  const half = Math.min(Math.max(...topics.map(offset)) + step / 2, Math.PI - step / 2);
  // Along the bottom the arc runs the other way, or its text would be upside down.
  const turn = middle > 0 ? -1 : 1;
  const arc = (radius, reach) =>
    `M${polar(radius, middle - turn * reach)}A${radius},${radius} 0 ` +
    `${Number(reach > Math.PI / 2)} ${Number(turn > 0)} ${polar(radius, middle + turn * reach)}`;
  add(svg, "path", { d: arc(RADIUS, half), class: "area" });
  add(svg, "path", { d: arc(RIM_TEXT, Math.max(half, 0.1)), id: `rim-${number}`, fill: "none" });
  const along = { href: `#rim-${number}`, startOffset: "50%" };
  const label = add(add(svg, "text", { class: "rim" }), "textPath", along, `${number}. ${name}`);
  shorten(label, 2 * half * RIM_TEXT);
  if (label.textContent.length < `${number}. abc…`.length && !label.textContent.endsWith(name)) {
    label.textContent = number;
  }
}

const touches = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** Name a point at the first free spot on its inner side. With none, the text below has to do. */
function addLabel(svg, point, text, kind, taken) {
  const [x, y] = scaled(point, RADIUS);
  const label = add(svg, "text", { class: kind }, text);
  shorten(label, LONGEST_LABEL);
  const [width, height] = [label.getComputedTextLength(), LINE_HEIGHT - 1];
  const inward = y > 0 ? -LINE_HEIGHT : LINE_HEIGHT;
  const beside = x > 0 ? x - 11 - width : x + 11;
  const centred = x - width / 2 - (width / 2) * point[0];
  const spots = [
    [beside, y],
    [centred, y + inward],
    [beside, y + inward],
    [centred, y - inward],
    [centred, y + 2 * inward],
  ].map(([left, middle]) => ({ x: left, y: middle - height / 2, width, height }));
  const spot = spots.find((box) => !taken.some((other) => touches(box, other)));
  if (!spot) return label.remove();
  label.setAttribute("x", spot.x);
  label.setAttribute("y", spot.y + height / 2);
  taken.push(spot);
}

/** `place` is the attendee's, or null. The `svg` must be showing, or text cannot be measured. */
export function drawDisc(svg, areas, place) {
  const topics = areas.flatMap((area) => area.topics);
  const picked = topics.filter(({ isPicked }) => isPicked);
  const others = topics.filter(({ isPicked }) => !isPicked);
  const isFew = topics.length <= FEW_TOPICS;
  svg.replaceChildren();
  addDot(svg, [0, 0], RADIUS, "ground");
  // The rings are equally far apart in the disc's own measure.
  for (const ring of [1, 2, 3]) addDot(svg, [0, 0], RADIUS * Math.tanh(ring / 2), "ring");
  const step = (2 * Math.PI) / (topics.length + areas.length);
  if (areas.length > 1) for (const area of areas) addArea(svg, area, step);
  for (const { disc } of picked) add(svg, "polyline", { points: geodesic(place, disc) });
  const dots = [
    ...others.map(({ disc }) => addDot(svg, disc, isFew ? 4 : 2.2, "topic")),
    ...picked.map(({ disc }) => addDot(svg, disc, 6, "picked")),
    ...(place ? [addDot(svg, place, 9, "you")] : []),
  ];
  const taken = dots.slice(isFew ? 0 : others.length).map((dot) => dot.getBBox());
  if (place) addLabel(svg, place, svg.dataset.you, "own", taken);
  for (const { disc, name } of picked) addLabel(svg, disc, name, "own", taken);
  if (isFew) for (const { disc, name } of others) addLabel(svg, disc, name, "other", taken);
}
