// Keeps the big screen fresh, and turns its pages. The arrow keys turn them too.
import { tick } from "./countdown.js";

const REFRESH_MS = 2000;
const PAGE_MS = 5000;
const PATIENCE_MS = 10000;

const main = document.querySelector("main");
let page = 1;
let turnedAt = Date.now();

function turn(step) {
  const pages = Number(main.firstElementChild?.dataset.pages ?? 1);
  page = ((page - 1 + step + pages) % pages) + 1;
  turnedAt = Date.now();
}

async function refresh() {
  try {
    const response = await fetch(`screen/?page=${page}`, {
      headers: { Authorization: `Bearer ${encodeURIComponent(location.hash.slice(1))}` },
      credentials: "omit",
      signal: AbortSignal.timeout(PATIENCE_MS),
    });
    const revoked = response.status === 404;
    if (response.ok || revoked) draw(revoked ? "" : await response.text());
    document.getElementById("revoked").hidden = !revoked;
    document.getElementById("offline").hidden = response.ok || revoked;
  } catch {
    document.getElementById("offline").hidden = false;
  }
}

function draw(html) {
  const before = main.firstElementChild?.dataset.round;
  main.innerHTML = html;
  tick();
  if (main.firstElementChild?.dataset.round !== before) turn(1 - page);
}

document.addEventListener("keydown", ({ key }) => {
  const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!step) return;
  turn(step);
  refresh();
});

for (;;) {
  if (Date.now() - turnedAt >= PAGE_MS) turn(1);
  await refresh();
  const pause = Math.min(REFRESH_MS, turnedAt + PAGE_MS - Date.now());
  await new Promise((resume) => setTimeout(resume, pause));
}
