// The tree of topics, its search, and the pins. Nothing here touches the network.

import { MAX_PICKS } from "../../device/device.js";
import { byId, element, fill } from "./page.js";

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
const areas = [...byId("tree").children].map((fold) => {
  const [title, badge] = fold.querySelector("summary").children;
  const topics = [...fold.querySelectorAll("input")].map((box) => {
    const [chip, name] = [box.parentElement, box.parentElement.textContent];
    return { id: Number(box.value), name, box, chip, words: plain(`${title.textContent} ${name}`) };
  });
  return { fold, badge, topics };
});
const topics = areas.flatMap((area) => area.topics);
const isPicked = (topic) => topic.box.checked;
const pinned = new Set();

// Both in the tree's order: the order of choosing would say something about the rest.
export const picks = () => topics.filter(isPicked).map(({ id }) => id);
export const pins = () => topics.filter((t) => isPicked(t) && pinned.has(t.id)).map(({ id }) => id);
export const namesOf = (ids) => topics.filter(({ id }) => ids.includes(id)).map(({ name }) => name);

export function startPicker(earlierPicks, earlierPins) {
  const known = (id) => topics.some((topic) => topic.id === id);
  const start = [...new Set([...earlierPins, ...earlierPicks])].filter(known).slice(0, MAX_PICKS);
  for (const topic of topics) topic.box.checked = start.includes(topic.id);
  for (const id of earlierPins) pinned.add(id);
  byId("tree").addEventListener("change", ({ target }) => {
    if (picks().length > MAX_PICKS) target.checked = false;
    drawPicks();
  });
  byId("search").addEventListener("input", search);
  search();
  drawPicks();
}

function search() {
  const words = plain(byId("search").value).split(/\s+/).filter(Boolean);
  for (const { fold, topics: inArea } of areas) {
    for (const topic of inArea) topic.chip.hidden = !words.every((w) => topic.words.includes(w));
    fold.hidden = inArea.every(({ chip }) => chip.hidden);
    fold.open = words.length > 0 || topics.length <= 30 || areas.length === 1;
  }
  fill(document, { noMatch: areas.every(({ fold }) => fold.hidden) });
}

function drawPicks() {
  for (const { badge, topics: inArea } of areas) {
    const count = inArea.filter(isPicked).length;
    Object.assign(badge, { textContent: count, hidden: !count });
  }
  const picked = topics.filter(isPicked);
  byId("pins").replaceChildren(...picked.map(pinChip));
  const full = picked.length === MAX_PICKS;
  fill(document, { count: picked.length, full, roomLeft: !full, noPicks: !picked.length });
}

function pinChip({ id, name }) {
  const box = element("input", { type: "checkbox", checked: pinned.has(id) });
  box.addEventListener("change", () => (box.checked ? pinned.add(id) : pinned.delete(id)));
  const chip = element("label", { className: "chip" });
  chip.append(box, name);
  return chip;
}
