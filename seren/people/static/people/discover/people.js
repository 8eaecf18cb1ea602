// People: suggestions, the directory, and the invitation to be listed in it.

import { api } from "../js/api.js";
import { card } from "../js/cards.js";
import { kept } from "../js/kept.js";
import { byId, copyOf, onTap, settings } from "../js/page.js";
import * as lists from "./lists.js";
import { serverToggle } from "./taps.js";

const neverShown = () => [Number(settings.attendee), ...(kept("blocked") ?? [])];

async function listOwnCard() {
  await api("PATCH", "me", { discoverable: true });
  byId("unlisted").hidden = true;
  Object.assign(byId("listed"), { hidden: false }).focus();
}

export function peopleSection(catalogue) {
  const { people, ranker, wishes, leaveOut } = catalogue;
  const { compare } = new Intl.Collator(document.documentElement.lang);
  const byName = [...people.values()].sort((a, b) => compare(a.name, b.name));

  function cardOf(person) {
    const pins = lists.topicNames(catalogue, person.pins).map((name) => ({ name }));
    const article = card({ ...person, pins, languages: [], spot_me: "" });
    serverToggle(article.appendChild(copyOf("wish", {})), "wishes", wishes, person.id);
    return article;
  }

  function drawSuggested(view) {
    const ranked = ranker.rankPeople(...lists.tastes(catalogue), [...neverShown(), ...leaveOut]);
    lists.showSuggestions(catalogue, view, ranked, (id) => cardOf(people.get(id)));
  }

  function listed() {
    const hidden = new Set(neverShown());
    return byName.filter(({ id }) => !hidden.has(id));
  }

  const drawDirectory = lists.searchable(
    byId("directory"),
    listed,
    ({ name, organisation, role, about, pins }) =>
      [name, organisation, role, about].concat(lists.topicNames(catalogue, pins)),
    (found) => lists.showPaged(lists.listIn(byId("directory")), found, cardOf),
  );
  if (byId("list-me")) onTap(byId("list-me"), listOwnCard);
  return lists.switcher("people-views", {
    "suggested-people": drawSuggested,
    directory: drawDirectory,
  });
}
