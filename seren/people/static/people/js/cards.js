// A person's public card.

import { byId, element, embedded, fill } from "./page.js";

const LANGUAGES = embedded("languages");

export function card(person) {
  const article = byId("card").content.firstElementChild.cloneNode(true);
  article.dataset.person = person.id;
  fill(article, {
    ...person,
    work: [person.role, person.organisation].filter(Boolean).join(" · "),
    languages: person.languages.map((code) => LANGUAGES[code]).join(", "),
  });
  const pins = person.pins.map((pin) => element("span", { className: "tag", textContent: pin.name }));
  article.querySelector(".tags").append(...pins);
  return article;
}
