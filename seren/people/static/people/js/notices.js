// News that stays on screen until it is dismissed: an announcement, connections, a staff action.

import { keep, kept } from "./kept.js";
import { byId, fill } from "./page.js";

export function startNotices(live) {
  function unseen() {
    const { announcement, staff_action: action, connections } = live.state;
    const seen = new Set(kept("seen"));
    const fresh = (items) => items.filter((item) => item && !seen.has(item.key));
    const shown = connections.filter(({ id }) => !live.hides(id));
    // To the second: a time is written more or less finely as it comes by stream or by page.
    const doneAt = action?.done_at.slice(0, 19);
    return {
      announcement: fresh([announcement && { key: `a${announcement.id}`, text: announcement.text }]),
      staffAction: fresh([action && { key: `s${doneAt}`, text: action.text }]),
      connection: fresh(shown.map(({ id, name }) => ({ key: `c${id}`, text: name }))),
    };
  }

  function draw() {
    const texts = Object.entries(unseen()).map(([kind, items]) => [
      kind,
      items.map(({ text }) => text).join(", "),
    ]);
    fill(document, {
      ...Object.fromEntries(texts),
      hasAnnouncements: live.state.announcement,
      stale: live.isStale,
    });
  }

  byId("notices").addEventListener("click", ({ target }) => {
    if (!target.matches("a, button")) return;
    const dismissed = unseen()[target.closest("[data-when]").dataset.when];
    keep("seen", [...(kept("seen") ?? []), ...dismissed.map(({ key }) => key)]);
    draw();
  });
  live.addEventListener("change", draw);
  draw();
}
