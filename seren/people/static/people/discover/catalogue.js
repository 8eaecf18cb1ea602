// All that the page ranks and shows. It is requested here, before anything private is read, so
// that what is fetched, in which order and when, is the same whatever the phone holds.

import { Ranker } from "../../device/ranking.js";
import { api } from "../js/api.js";

const byTheirId = (cards) => new Map(cards.map((card) => [card.id, card]));

export async function download() {
  const [bundle, own, slot] = await Promise.all([
    api("GET", "bundle"),
    api("GET", "discoveries"),
    api("POST", "slot").catch(() => null), // The rest of the page can do without it.
  ]);
  const illustrated = bundle.items.filter((item) => item.image);
  return {
    images: new Map(illustrated.map(({ id, image }) => [id, intoMemory(image)])),
    ranker: new Ranker(bundle),
    topics: byTheirId(bundle.topics),
    items: byTheirId(bundle.items),
    people: byTheirId(bundle.people),
    taps: new Set(own.taps),
    shared: new Set(own.shared),
    wishes: new Set(own.wishes),
    leaveOut: own.leave_out,
    slot,
  };
}

/** Resolves to a data: URL, or to null. Retrying when a card is shown would tell which one is. */
async function intoMemory(url) {
  const isImage = (response) => response.headers.get("Content-Type")?.startsWith("image/");
  const blob = await fetch(url)
    .then((response) => (isImage(response) ? response.blob() : null))
    .catch(() => null);
  if (!blob) return null;
  return new Promise((resolve) => {
    const reader = new FileReader();
    reader.onloadend = () => resolve(reader.result);
    reader.readAsDataURL(blob);
  });
}
