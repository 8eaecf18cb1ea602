// The Discover page: download once, then switch between its sections without a request.

import { Live } from "../js/live.js";
import { byId, fill, onTap, settings } from "../js/page.js";
import { callToTable } from "../js/table_call.js";
import { sponsorsSection } from "./campaigns.js";
import { download } from "./catalogue.js";
import { switcher } from "./lists.js";
import { mapSection } from "./map.js";
import { picks } from "./memory.js";
import { peopleSection } from "./people.js";
import { talksSection } from "./talks.js";

let hasFailed = false;

async function start() {
  hasFailed = false;
  fill(document, { loading: true, failed: false });
  const catalogue = await download().catch(showFailure);
  if (!catalogue) return;
  const noPicks = catalogue.topics.size && !picks().length;
  fill(document, { loading: false, ready: true, noPicks });
  const draw = switcher("sections", {
    people: peopleSection(catalogue),
    talks: talksSection(catalogue),
    sponsors: sponsorsSection(catalogue),
    map: mapSection(catalogue),
  });
  draw();
}

function showFailure(error) {
  if (error.isSignedOut) location.assign(settings.home);
  hasFailed = true;
  fill(document, { loading: false, failed: true, failure: error.message });
}

addEventListener("offline", () => fill(document, { offline: !hasFailed }));
addEventListener("online", () => {
  fill(document, { offline: false });
  if (hasFailed) start();
});
onTap(byId("retry"), start);
start();

const live = new Live();
live.addEventListener("change", () => callToTable(live));
