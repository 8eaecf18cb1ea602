// The rating form, whose answers go through the outbox.

import { current, discard, flush, letters, post } from "./outbox.js";
import { byId, fill } from "./page.js";

export const form = byId("rating");
const ticked = (name) => new FormData(form).getAll(name).map(Number);

/** Calls `onPosted` at once, and `onSaved` if the first try gets through. */
export function startRating({ onPosted, onSaved }) {
  form.addEventListener("change", () => fill(form, { noValue: false }));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const { meeting } = form.dataset;
    const [[value = null], absent] = [ticked("value"), ticked("absent")];
    const noValue = !value && absent.length < form.querySelectorAll("[name=absent]").length;
    fill(form, { noValue });
    if (noValue) return form.querySelector("[name=value]").focus();
    letters()
      .filter((letter) => letter.kind === "rating" && letter.meeting === meeting)
      .forEach(discard);
    const letter = post("rating", meeting, { value, keep_in_touch: ticked("keep_in_touch"), absent });
    onPosted();
    await flush();
    if (!current(letter)) onSaved?.();
  });
}
