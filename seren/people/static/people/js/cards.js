// A person's public card.

import { copyOf, element, embedded, settings } from "./page.js";

const LANGUAGES = embedded("languages");

export function card(person) {
  // A table always shares a language, so naming someone's only one would tell nobody anything.
  const languages = person.languages.map((code) => LANGUAGES[code]);
  const article = copyOf("card", {
    ...person,
    work: [person.role, person.organisation].filter(Boolean).join(" · "),
    languages: languages.length > 1 ? languages.join(", ") : "",
  });
  article.dataset.person = person.id;
  article.querySelector("a").href = `${settings.home}people/${person.id}/`;
  const tag = ({ name }) => element("span", { className: "tag", textContent: name });
  article.querySelector(".tags").append(...person.pins.map(tag));
  return article;
}
