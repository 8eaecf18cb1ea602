// A double tap presses a button once. Its second half would repeat or undo the first, or land on
// whatever has just appeared under the finger, such as the "Go ahead" of a warning not yet read.

document.addEventListener(
  "click",
  (event) => {
    if (event.detail < 2 || !event.target.closest("button, [type=submit]")) return;
    event.preventDefault();
    event.stopPropagation();
  },
  { capture: true },
);
