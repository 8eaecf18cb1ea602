// One table's chat. Lines are added and never redrawn, so focus and a reader's place stay put.

import { outbox, post, waiting } from "./outbox.js";
import { byId, copyOf, element, fill, settings } from "./page.js";
import { clockTime } from "./scene.js";

const SPOKEN_FOR_MS = 15_000;
const [log, form] = [byId("chat-log"), byId("chat-form")];
const isMine = ({ author }) => author.id === Number(settings.attendee);
let hasNews = false;

function pointToNews(isInView) {
  hasNews &&= !isInView;
  fill(document, { unread: hasNews });
}

// The margin is for the tabs, which cover the foot of the screen.
const watcher = new IntersectionObserver((seen) => pointToNews(seen.at(-1).isIntersecting), {
  rootMargin: "0px 0px -60px",
});

function line(message) {
  const { id, author, text, sent_at: sentAt } = message;
  const item = copyOf("message", {
    author: author.name,
    text,
    time: clockTime(sentAt),
    theirs: !isMine(message),
    unsent: false,
  });
  item.dataset.message = id;
  item.classList.toggle("mine", isMine(message));
  item.querySelector("a").href = `${settings.home}messages/${id}/report/`;
  return item;
}

function waitingLine({ body: { text } }) {
  const item = copyOf("message", { author: "", text, time: "", theirs: false, unsent: true });
  item.classList.add("mine");
  return item;
}

// The log itself is silent, or a screen reader would read out its whole history on loading.
function announce({ author, text }) {
  const spoken = element("p", { textContent: `${author.name}: ${text}` });
  byId("chat-spoken").append(spoken);
  setTimeout(() => spoken.remove(), SPOKEN_FOR_MS);
  hasNews = true;
  // Watching afresh reports where the form is once the message has been laid out.
  watcher.unobserve(form);
  watcher.observe(form);
}

/** `meeting()` gives the id of the meeting whose chat is on show, if any is. */
export function startChat(live, meeting) {
  const heard = new Set(live.state.messages.map(({ id }) => id));

  function draw() {
    const isShown = (each) => each.meeting === meeting() && !live.hides(each.author.id);
    const messages = live.state.messages.filter(isShown);
    const stale = new Map([...log.children].map((item) => [Number(item.dataset.message), item]));
    for (const message of messages) {
      if (stale.delete(message.id)) continue;
      const later = [...log.children].find((item) => Number(item.dataset.message) > message.id);
      log.insertBefore(line(message), later ?? null);
      if (!heard.has(message.id) && !isMine(message)) announce(message);
      heard.add(message.id);
    }
    for (const item of stale.values()) item.remove();
    const unsent = waiting("message").filter((letter) => letter.meeting === meeting());
    byId("chat-waiting").replaceChildren(...unsent.map(waitingLine));
    fill(document, { noMessages: !messages.length && !unsent.length });
    if (!messages.length) pointToNews(true);
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const text = form.elements.text.value.trim();
    if (text) post("message", meeting(), { text });
    form.reset();
    form.elements.text.focus();
  });
  outbox.addEventListener("sent", ({ detail: { letter, answer } }) => {
    if (letter.kind === "message") live.apply("message", answer);
  });
  outbox.addEventListener("change", draw);
  live.addEventListener("change", draw);
  draw();
}
