// The parts that the sections share: views, long lists, search and the reason for a suggestion.

import { byId, copyOf, fill } from "../js/page.js";
import { picks, recall, remember } from "./memory.js";

const PAGE = 30;

export const listIn = (view) => view.querySelector("[data-list]");

/**
 * Let a row of buttons choose among `views`, which maps an element's id to what draws it.
 * Returns a function that draws the chosen one. The address bar is left alone, since browsers
 * may fetch the icon again when it changes.
 */
export function switcher(id, views) {
  const buttons = [...byId(id).children];
  function draw() {
    const chosen = buttons.find(({ value }) => value === recall().views[id]) ?? buttons[0];
    for (const button of buttons) {
      button.setAttribute("aria-pressed", button === chosen);
      byId(button.value).hidden = button !== chosen;
    }
    views[chosen.value](byId(chosen.value));
  }
  for (const button of buttons) {
    button.addEventListener("click", () => {
      remember({ views: { ...recall().views, [id]: button.value } });
      draw();
    });
  }
  return draw;
}

/** Draw a page of cards at a time, however many entries there are. */
export function showPaged(list, entries, cardOf) {
  const more = copyOf("more", {});
  let shown = 0;
  function addPage() {
    const cards = entries.slice(shown, (shown += PAGE)).map((entry) => cardOf(entry));
    more.before(...cards);
    if (shown >= entries.length) more.remove();
    return cards;
  }
  more.addEventListener("click", () => Object.assign(addPage()[0], { tabIndex: -1 }).focus());
  list.replaceChildren(more);
  addPage();
}

const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** Returns a function that calls `show` with the `entries()` that match the view's search box. */
export function searchable(view, entries, textsOf, show) {
  const box = view.querySelector("input[type=search]");
  const texts = new Map();
  function textOf(entry) {
    if (!texts.has(entry)) texts.set(entry, plain(textsOf(entry).join(" ")));
    return texts.get(entry);
  }
  function draw() {
    const [all, words] = [entries(), plain(box.value).split(/\s+/).filter(Boolean)];
    const found = all.filter((entry) => words.every((word) => textOf(entry).includes(word)));
    fill(view.querySelector("[role=status]"), {
      count: found.length.toLocaleString(document.documentElement.lang),
      some: found.length,
      noMatch: all.length && !found.length,
      empty: !all.length,
    });
    show(found, words.length > 0);
  }
  box.addEventListener("input", draw);
  return draw;
}

export const topicNames = ({ topics }, ids) => ids.flatMap((id) => topics.get(id)?.name ?? []);

/** The ranker's `picks` and `taps`. A talk on the agenda counts as a tap, on this phone only. */
export const tastes = ({ taps }) => [picks(), [...taps, ...recall().agenda]];

/** Open a card with the reason for suggesting it. */
export function withReason(catalogue, card, why) {
  const topic = catalogue.topics.get(why?.topic)?.name ?? "";
  const item = catalogue.items.get(why?.item)?.title ?? "";
  card.prepend(copyOf("why", { topic, item, neither: !why }));
  return card;
}

export function showSuggestions(catalogue, view, ranked, cardOf) {
  fill(view, { some: ranked.length, none: !ranked.length });
  const cards = ranked.map(({ id, why }) => withReason(catalogue, cardOf(id), why));
  listIn(view).replaceChildren(...cards);
}
