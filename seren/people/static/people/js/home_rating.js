// Rating the latest table without leaving the home screen, which needs no connection.

import { outbox } from "./outbox.js";
import { byId, copyOf, fill } from "./page.js";
import { form, restoreAnswers, startRating } from "./rating.js";
import { callToTable } from "./table_call.js";

const dialog = byId("rating-dialog");

function marks({ id, name, organisation, simulated }) {
  const fieldset = copyOf("marks", { name, organisation, simulated });
  fieldset.ariaLabel = name;
  for (const box of fieldset.querySelectorAll("input")) box.value = id;
  return fieldset;
}

export function startHomeRating(live) {
  for (const link of document.querySelectorAll("[data-rates]")) {
    link.addEventListener("click", (event) => {
      const { rates: meeting } = link.dataset;
      // Earlier answers, and earlier tables, are on the page that the link leads to.
      const isRated = !live.state.unrated.includes(meeting);
      if (meeting !== live.state.seat?.table?.meeting || (isRated && !live.isStale)) return;
      event.preventDefault();
      form.reset();
      form.dataset.meeting = meeting;
      byId("marked").replaceChildren(...live.mates.map(marks));
      fill(document, { noValue: false, rated: false });
      restoreAnswers();
      callToTable(live, meeting);
      dialog.showModal();
    });
  }
  dialog.addEventListener("click", (event) => {
    if (!event.target.closest("[data-closes]")) return;
    event.preventDefault();
    dialog.close();
    if (event.target.closest("a")) scrollTo(0, 0);
  });
  live.addEventListener("change", () => callToTable(live, form.dataset.meeting));
  startRating({
    onPosted() {
      dialog.close();
      scrollTo(0, 0);
    },
  });
  outbox.addEventListener("sent", ({ detail: { letter } }) => {
    if (letter.kind !== "rating") return;
    live.apply("rated", letter.meeting);
    const hasTicked = letter.body.keep_in_touch.length;
    fill(document, { rated: true, tickedInVain: hasTicked && !live.state.has_contact });
  });
  if (location.hash === "#rated") {
    fill(document, { rated: true });
    history.replaceState(null, "", location.pathname);
  }
}
