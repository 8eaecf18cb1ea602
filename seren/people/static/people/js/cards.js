// A person's public card.

import { byId, element, embedded, fill } from "./page.js";

const LANGUAGES = embedded("languages");

export function card(person) {
  const article = byId("card").content.firstElementChild.cloneNode(true);
  article.dataset.person = person.id;
  // A table always shares a language, so naming someone's only one would tell nobody anything.
  const languages = person.languages.map((code) => LANGUAGES[code]);
  fill(article, {
    ...person,
    work: [person.role, person.organisation].filter(Boolean).join(" · "),
    languages: languages.length > 1 ? languages.join(", ") : "",
  });
  const tag = ({ name }) => element("span", { className: "tag", textContent: name });
  article.querySelector(".tags").append(...person.pins.map(tag));
  return article;
}
