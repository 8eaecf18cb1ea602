// The few things on the organiser's pages that HTML cannot do alone.
import { tick } from "./countdown.js";

function guessTimeZone(select) {
  const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if ([...select.options].some((option) => option.value === zone)) select.value = zone;
}

function putTickedFirst(list) {
  list.prepend(...list.querySelectorAll(":scope > :has(:checked)"));
}

document.querySelectorAll("[data-guess-zone]").forEach(guessTimeZone);
document.querySelectorAll("div.languages").forEach(putTickedFirst);

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A button that is redrawn between the press and the release would swallow the click.
let pressing = false;
document.addEventListener("pointerdown", (event) => {
  pressing = Boolean(event.target.closest("a, button")) && event.button === 0;
});
for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, () => (pressing = false));
}

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (pressing) detail.shouldSwap = false;
  const signedOut = detail.xhr.responseURL.includes("/login/");
  if (signedOut || detail.xhr.status === 404) location.reload();
});
document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline")?.toggleAttribute("hidden", Boolean(detail.successful));
  tick();
});
