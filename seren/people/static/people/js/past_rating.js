// A meeting's rating, on a page of its own.

import { waiting } from "./outbox.js";
import { settings } from "./page.js";
import { form, startRating } from "./rating.js";

// Answers that are still on this phone are newer than those that the server wrote into the form.
const unsent = waiting("rating").find(({ meeting }) => meeting === form.dataset.meeting);
for (const box of unsent ? form.querySelectorAll(".chip input") : []) {
  box.checked = [unsent.body[box.name]].flat().includes(Number(box.value));
}

startRating({
  onPosted: () => scrollTo(0, 0),
  onSaved: () => location.assign(`${settings.home}#rated`),
});
