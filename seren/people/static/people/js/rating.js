// The rating form, whose answers go through the outbox.

import { drop, keep, kept } from "./kept.js";
import { current, discard, flush, letters, post, waiting } from "./outbox.js";
import { byId, fill } from "./page.js";

export const form = byId("rating");
const ticked = (name) => new FormData(form).getAll(name).map(Number);
const draftName = () => `rating:${form.dataset.meeting}`;

function answers() {
  const [value = null] = ticked("value");
  return { value, keep_in_touch: ticked("keep_in_touch"), absent: ticked("absent") };
}

/** Answers that are still on this phone are newer than any that the server wrote into the form. */
export function restoreAnswers() {
  const draft = kept(draftName());
  const letter = waiting("rating").find(({ meeting }) => meeting === form.dataset.meeting);
  const unsent = draft ?? letter?.body;
  for (const box of unsent ? form.querySelectorAll(".chip input") : []) {
    box.checked = [unsent[box.name]].flat().includes(Number(box.value));
  }
  fill(form, { isDraft: draft });
}

/** Calls `onPosted` at once, and `onSaved` if the first try gets through. */
export function startRating({ onPosted, onSaved }) {
  form.addEventListener("change", () => {
    fill(form, { noValue: false });
    keep(draftName(), answers());
  });
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { meeting } = form.dataset;
    const { value, absent } = answers();
    const noValue = !value && absent.length < form.querySelectorAll("[name=absent]").length;
    fill(form, { noValue });
    if (noValue) return form.querySelector("[name=value]").focus();
    letters()
      .filter((letter) => letter.kind === "rating" && letter.meeting === meeting)
      .forEach(discard);
    const letter = post("rating", meeting, answers());
    drop(draftName());
    fill(form, { isDraft: false });
    onPosted();
    await flush();
    if (!current(letter)) onSaved?.();
  });
}
