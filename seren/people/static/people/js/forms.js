// Small comforts for plain forms, all of which work without them.

for (const fold of document.querySelectorAll("[data-lists-choices]")) {
  fold.addEventListener("change", () => {
    const names = [...fold.querySelectorAll(":checked")].map((box) => box.labels[0].textContent);
    fold.querySelector("[data-choices]").textContent = names.join(", ");
  });
}

// On "input", so that whatever listens for the "change" after it finds one tick.
document.addEventListener("input", ({ target }) => {
  const ticked = target.closest("[data-at-most-one]")?.querySelectorAll(":checked");
  for (const box of ticked ?? []) box.checked = box === target;
});

// A sign-in link carries its code in the fragment, which is then kept out of the history.
function takeCodeFromLink() {
  const input = document.querySelector(".code-input");
  if (!input || !location.hash) return;
  input.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname);
}
takeCodeFromLink();
addEventListener("hashchange", takeCodeFromLink);
