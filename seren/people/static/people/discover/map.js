// The topics on the Poincaré disc with the attendee among them, as a drawing and as text.

import { byId, copyOf, embedded, fill } from "../js/page.js";
import { distance, drawDisc } from "./disc.js";
import { listIn, tastes } from "./lists.js";

const { separator } = embedded("setup");
const names = (topics) => topics.map(({ name }) => name).join(", ");

function topAreas(topics) {
  const top = ({ area }) => area.split(separator)[0];
  return [...new Set(topics.map(top))].map((name, index) => ({
    name,
    number: index + 1,
    topics: topics.filter((topic) => top(topic) === name),
  }));
}

export function mapSection(catalogue) {
  return (section) => {
    const [picks, taps] = tastes(catalogue);
    const topics = [...catalogue.topics.values()].map((topic) => ({
      ...topic,
      isPicked: picks.includes(topic.id),
    }));
    const areas = topAreas(topics);
    const tapped = taps.flatMap((id) => catalogue.items.get(id)?.topics ?? []);
    const own = topics.filter(({ id, isPicked }) => isPicked || tapped.includes(id));
    const place = own.length ? catalogue.ranker.placeOnDisc(picks, taps) : null;
    const byDistance = (a, b) => distance(place, a.disc) - distance(place, b.disc);
    fill(section, {
      hasTopics: topics.length,
      noTopics: !topics.length,
      unplaced: !place,
      nearest: own.sort(byDistance)[0]?.name ?? "",
    });
    drawDisc(byId("disc"), areas, place);
    const key = areas.map((area) =>
      copyOf("area", {
        ...area,
        unnamed: !area.name,
        topics: names(area.topics),
        picked: names(area.topics.filter(({ isPicked }) => isPicked)),
      }),
    );
    listIn(section).replaceChildren(...key);
  };
}
