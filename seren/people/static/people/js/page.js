// Drawing. Every word comes from the server's templates, and every value goes in as text.

export const settings = document.body.dataset;
export const byId = (id) => document.getElementById(id);
export const embedded = (id) => JSON.parse(byId(id).textContent);

/** Fill each [data-text] and show or hide each [data-when] that `values` has a key for. */
export function fill(root, values) {
  for (const slot of root.querySelectorAll("[data-text]")) {
    if (!(slot.dataset.text in values)) continue;
    const text = String(values[slot.dataset.text]);
    // Writing the same text again would make a screen reader repeat it.
    if (slot.textContent !== text) slot.textContent = text;
    slot.hidden = !text;
  }
  for (const part of root.querySelectorAll("[data-when]")) {
    if (part.dataset.when in values) part.hidden = !values[part.dataset.when];
  }
}

/** A filled copy of a <template>. */
export function copyOf(id, values) {
  const copy = byId(id).content.firstElementChild.cloneNode(true);
  fill(copy, values);
  return copy;
}

export function element(tag, properties) {
  return Object.assign(document.createElement(tag), properties);
}

export function showProblem(message) {
  const problem = Object.assign(byId("problem"), { textContent: message, hidden: !message });
  if (message) problem.scrollIntoView({ block: "center" });
}

/** Run `work` on a tap, one at a time, and show what goes wrong. */
export function onTap(button, work) {
  let busy = false;
  button.addEventListener("click", async () => {
    if (busy) return;
    busy = true;
    showProblem("");
    try {
      await work();
    } catch (error) {
      showProblem(error.message);
    } finally {
      busy = false;
    }
  });
}
