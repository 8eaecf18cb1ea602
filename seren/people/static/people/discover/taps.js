// The taps that leave the phone, and the warning before the first of them.

import { api } from "../js/api.js";
import { byId, fill, onTap } from "../js/page.js";
import { recall, remember } from "./memory.js";

/** Resolves to false if the attendee backs out. */
async function mayLeavePhone() {
  if (recall().warned) return true;
  const warning = Object.assign(byId("warning"), { returnValue: "" });
  warning.showModal();
  await new Promise((resolve) => warning.addEventListener("close", resolve, { once: true }));
  remember({ warned: warning.returnValue === "yes" });
  return recall().warned;
}

/** Make `button` put `id` into the server's `collection`, mirrored in `ids`, or take it out. */
export function serverToggle(button, collection, ids, id, onChange) {
  button.setAttribute("aria-pressed", ids.has(id));
  onTap(button, async () => {
    const isOn = button.getAttribute("aria-pressed") === "false";
    if (isOn && !(await mayLeavePhone())) return;
    await api(isOn ? "PUT" : "DELETE", `${collection}/${id}`);
    ids[isOn ? "add" : "delete"](id);
    button.setAttribute("aria-pressed", isOn);
    onChange?.(isOn);
  });
}

/** The address as a URL if it is a web page's, since a programme comes from anyone's file. */
function webAddress(text) {
  try {
    const url = new URL(text);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

// A button, because browsers look up and connect to a link's host before it is tapped.
export function outgoingLink(card, address, onVisit) {
  const url = webAddress(address);
  fill(card, { site: url?.hostname.replace(/^www\./, "") ?? "" });
  onTap(card.querySelector("[data-visit]"), async () => {
    if (!(await mayLeavePhone())) return;
    open(url, "_blank", "noopener,noreferrer");
    onVisit?.();
  });
}
