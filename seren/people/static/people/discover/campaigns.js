// Sponsors' campaigns: the random slot, the ranked rest, hiding, and sharing a contact.

import { api } from "../js/api.js";
import { byId, copyOf, fill, onTap } from "../js/page.js";
import { recall, remember } from "./memory.js";
import { listIn, tastes, withReason } from "./lists.js";
import { outgoingLink, serverToggle } from "./taps.js";

// A contact can be withdrawn even after its campaign has left the bundle.
const ENDED = { title: "", text: "", sponsor: "", url: "" };

/** Show what the sponsor will get, and call `onShared` once the server has it. */
function askToShare({ id, sponsor }, onShared) {
  const dialog = byId("sharing");
  fill(dialog, { sponsor, refusal: "" });
  dialog.querySelector("form").onsubmit = async (event) => {
    if (event.submitter?.formMethod === "dialog") return;
    event.preventDefault();
    try {
      await api("PUT", `taps/${id}/contact`, { email: byId("shared-email").value });
      dialog.close();
      onShared();
    } catch (error) {
      fill(dialog, { refusal: error.message });
    }
  };
  dialog.showModal();
}

export function sponsorsSection(catalogue) {
  const { items, images, taps, shared, slot } = catalogue;
  const section = byId("sponsors");

  // A lost count is nothing that the attendee should be troubled with.
  const countClick = () => api("POST", `slot/${slot.impression}/click`).catch(() => {});

  function cardOf(id, random = false) {
    const campaign = items.get(id) ?? ENDED;
    const gone = campaign === ENDED;
    const card = copyOf("campaign", { ...campaign, random, gone, running: !gone });
    const part = (name) => card.querySelector(`[data-${name}]`);
    const onClick = random ? countClick : null;
    function drawSharing() {
      const canShare = !gone && taps.has(id) && !shared.has(id);
      fill(card, { canShare, shared: shared.has(id), unshared: !gone && !shared.has(id) });
    }
    serverToggle(part("interested"), "taps", taps, id, (isOn) => {
      if (isOn) onClick?.();
      else shared.delete(id);
      drawSharing();
    });
    outgoingLink(card, campaign.url, onClick);
    onTap(part("share"), () =>
      askToShare(campaign, () => {
        shared.add(id);
        drawSharing();
        part("withdraw").focus();
      }),
    );
    onTap(part("withdraw"), async () => {
      await api("DELETE", `taps/${id}/contact`);
      shared.delete(id);
      drawSharing();
      part("share").focus();
    });
    onTap(part("hide"), () => hide({ hidden: [...recall().hidden, id] }));
    images.get(id)?.then((src) => {
      if (src) Object.assign(card.querySelector("img"), { src, hidden: false });
    });
    drawSharing();
    return card;
  }

  function draw() {
    const { hidden, allHidden } = recall();
    const campaigns = [...items.values()].filter((item) => item.kind === "campaign");
    const running = campaigns.map(({ id }) => id);
    const visible = new Set(running.filter((id) => !allHidden && !hidden.includes(id)));
    const random = visible.has(slot?.item) ? [slot.item] : [];
    // Whoever holds the attendee's contact stays in sight, hidden or not.
    const chosen = [...taps].filter(
      (id) => (visible.has(id) || shared.has(id)) && !random.includes(id),
    );
    const ranked = catalogue.ranker
      .rankItems("campaign", ...tastes(catalogue), random, Infinity)
      .filter(({ id }) => visible.has(id));
    listIn(section).replaceChildren(
      ...random.map((id) => cardOf(id, true)),
      ...ranked.map(({ id, why }) => withReason(catalogue, cardOf(id), why)),
      ...chosen.map((id) => cardOf(id)),
    );
    const hiddenCount = running.length - visible.size;
    fill(section, {
      allHidden,
      hiddenCount,
      someHidden: hiddenCount && !allHidden,
      anyHidden: hiddenCount || allHidden,
      empty: !running.length && !allHidden,
      canHide: visible.size,
    });
  }

  function hide(changes) {
    remember(changes);
    draw();
    byId("hidden-campaigns").focus({ preventScroll: !changes.allHidden });
  }

  onTap(byId("hide-all"), () => hide({ allHidden: true }));
  onTap(byId("unhide"), () => hide({ hidden: [], allHidden: false }));
  return draw;
}
