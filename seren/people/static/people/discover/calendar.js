// An agenda as an iCalendar file (RFC 5545), written on the phone.

const LINE_OCTETS = 75;
const encoder = new TextEncoder();

const utc = (moment) => new Date(moment).toISOString().replace(/[-:]|\.\d+/g, "");

const escaped = (text) =>
  text
    .replace(/[\\;,]/g, "\\$&")
    .replace(/\r\n?|\n/g, "\\n")
    .replace(/\p{Cc}/gu, " ");

// The limit is in octets, and a fold must not fall inside a character.
function folded(line) {
  let [result, used] = ["", 0];
  for (const character of line) {
    const octets = encoder.encode(character).length;
    if (used + octets > LINE_OCTETS) [result, used] = [`${result}\r\n `, 1];
    [result, used] = [result + character, used + octets];
  }
  return `${result}\r\n`;
}

function entry(talk, now) {
  const properties = {
    UID: escaped(talk.uid),
    SEQUENCE: String(talk.sequence),
    DTSTAMP: utc(now),
    DTSTART: utc(talk.starts_at),
    DTEND: talk.ends_at && utc(talk.ends_at),
    SUMMARY: escaped(talk.title),
    LOCATION: escaped(talk.room),
    DESCRIPTION: escaped([talk.speakers, talk.text, talk.url].filter(Boolean).join("\n\n")),
  };
  const given = Object.entries(properties).filter(([, value]) => value);
  return ["BEGIN:VEVENT", ...given.map((property) => property.join(":")), "END:VEVENT"];
}

/** Every talk must have a start. */
export function calendarOf(talks, now) {
  const head = ["BEGIN:VCALENDAR", "VERSION:2.0", "PRODID:-//Seren//Agenda//EN"];
  const entries = talks.flatMap((talk) => entry(talk, now));
  return [...head, ...entries, "END:VCALENDAR"].map(folded).join("");
}
