// Talks: suggestions, the programme by day, and an agenda that stays on the phone.

import { byId, copyOf, element, fill, settings } from "../js/page.js";
import { clockTime } from "../js/scene.js";
import { calendarOf } from "./calendar.js";
import { recall, remember } from "./memory.js";
import * as lists from "./lists.js";
import { outgoingLink, serverToggle } from "./taps.js";

// A talk that has no end is taken to last this long.
const USUAL_LENGTH_MS = 30 * 60_000;

const format = (options) =>
  new Intl.DateTimeFormat(document.documentElement.lang, { timeZone: settings.zone, ...options });
const DAY = format({ weekday: "long", day: "numeric", month: "long" });
const SHORT_DAY = format({ weekday: "short", day: "numeric", month: "short" });

// Without a time, a talk sorts last, is never over and clashes with nothing.
function timed(talk) {
  const start = talk.starts_at ? Date.parse(talk.starts_at) : Infinity;
  const end = talk.starts_at && talk.ends_at ? Date.parse(talk.ends_at) : start + USUAL_LENGTH_MS;
  return { ...talk, start, end, day: talk.starts_at ? DAY.format(start) : "" };
}

const isOver = (talk) => talk.end <= Date.now();
const overlap = (a, b) => a !== b && a.start < b.end && b.start < a.end;

function timeOf({ starts_at, ends_at, start }, withDay) {
  if (!starts_at) return "";
  const hours = [starts_at, ends_at].filter(Boolean).map(clockTime).join("–");
  return withDay ? `${SHORT_DAY.format(start)}, ${hours}` : hours;
}

function saveFile(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/calendar;charset=utf-8" }));
  element("a", { href, download: name }).click();
}

export function talksSection(catalogue) {
  const talks = [...catalogue.items.values()].filter(({ kind }) => kind === "talk").map(timed);
  talks.sort((a, b) => a.start - b.start || a.room.localeCompare(b.room));
  const talksById = new Map(talks.map((talk) => [talk.id, talk]));
  const agenda = () => recall().agenda.flatMap((id) => talksById.get(id) ?? []);
  const exportable = () => agenda().filter((talk) => talk.starts_at);

  function markAgenda(card, chosen) {
    const talk = talksById.get(Number(card.dataset.talk));
    const isChosen = chosen.includes(talk);
    const clashes = chosen.filter((other) => isChosen && overlap(talk, other));
    fill(card, {
      onAgenda: isChosen,
      offAgenda: !isChosen,
      clashes: clashes.map(({ title }) => `“${title}”`).join(", "),
    });
  }

  // The card stays where it is, so that a slip of the thumb can be undone.
  function toggleOnAgenda({ id }) {
    const before = recall().agenda;
    const without = before.filter((other) => other !== id);
    remember({ agenda: before.includes(id) ? without : [...before, id] });
    const chosen = agenda();
    for (const card of byId("talks").querySelectorAll("[data-talk]")) markAgenda(card, chosen);
    fill(byId("agenda"), { exportable: exportable().length });
  }

  function cardOf(talk, withDay = false) {
    const card = copyOf("talk", {
      ...talk,
      time: timeOf(talk, withDay),
      over: isOver(talk),
      byline: [talk.speakers, talk.track].filter(Boolean).join(" · "),
      hasDetails: talk.text || talk.url,
    });
    card.dataset.talk = talk.id;
    card.querySelector("[data-agenda]").addEventListener("click", () => toggleOnAgenda(talk));
    serverToggle(card.querySelector("[data-interested]"), "taps", catalogue.taps, talk.id);
    outgoingLink(card, talk.url);
    markAgenda(card, agenda());
    return card;
  }

  function showByDay(view, shown, opensAll) {
    const current = (shown.find((talk) => !isOver(talk)) ?? shown[0])?.day;
    const folds = [...new Set(shown.map(({ day }) => day))].map((day) => {
      const onDay = shown.filter((talk) => talk.day === day);
      const fold = copyOf("day", { day, undated: !day, count: onDay.length });
      lists.showPaged(lists.listIn(fold), onDay, cardOf);
      return Object.assign(fold, { open: opensAll || day === current });
    });
    lists.listIn(view).replaceChildren(...folds);
  }

  function drawSuggested(view) {
    const over = talks.filter(isOver).map(({ id }) => id);
    const ranked = catalogue.ranker.rankItems("talk", ...lists.tastes(catalogue), over);
    lists.showSuggestions(catalogue, view, ranked, (id) => cardOf(talksById.get(id), true));
  }

  function drawAgenda(view) {
    const chosen = agenda();
    const dropped = recall().agenda.length - chosen.length;
    fill(view, { none: !chosen.length, dropped, exportable: exportable().length });
    const inOrder = talks.filter((talk) => chosen.includes(talk));
    showByDay(view, inOrder, true);
  }

  const drawProgramme = lists.searchable(
    byId("programme"),
    () => talks,
    ({ title, speakers, room, track, text, topics }) =>
      [title, speakers, room, track, text].concat(lists.topicNames(catalogue, topics)),
    (found, isSearch) => showByDay(byId("programme"), found, isSearch),
  );
  byId("export").addEventListener("click", ({ currentTarget }) =>
    saveFile(currentTarget.dataset.file, calendarOf(exportable(), Date.now())),
  );
  return lists.switcher("talk-views", {
    "suggested-talks": drawSuggested,
    programme: drawProgramme,
    agenda: drawAgenda,
  });
}
