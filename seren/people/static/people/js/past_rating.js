// A meeting's rating, on a page of its own.

import { Live } from "./live.js";
import { settings } from "./page.js";
import { form, restoreAnswers, startRating } from "./rating.js";
import { callToTable } from "./table_call.js";

if (!form.querySelector("fieldset").disabled) restoreAnswers();
startRating({
  onPosted: () => scrollTo(0, 0),
  onSaved: () => location.assign(`${settings.home}#rated`),
});

const live = new Live();
live.addEventListener("change", () => callToTable(live, form.dataset.meeting));
