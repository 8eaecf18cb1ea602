// The event's private numeric questions. The device keeps answers on a scale of -1 to 1.

import { byId, fill } from "./page.js";

const sliders = [...document.querySelectorAll("[data-slider]")].map((panel) => {
  const input = panel.querySelector("input");
  const [low, high] = [Number(input.min), Number(input.max)];
  return { panel, input, low, span: high - low };
});
// A slider has to rest somewhere, but where it starts is nobody's answer.
const untouched = new Set(sliders);
const scaled = ({ input, low, span }) => Math.min(1, (2 * (input.valueAsNumber - low)) / span - 1);

/** With null for each that is missing. No report can be drawn from those. */
export const answers = () => sliders.map((each) => (untouched.has(each) ? null : scaled(each)));

/** Ask for the first answer that is missing, unless all are skipped. Returns whether one is. */
export function askForMissing() {
  const [missing] = byId("skip-sliders")?.checked ? [] : untouched;
  fill(document, { slidersMissing: missing });
  missing?.input.focus();
  return Boolean(missing);
}

export function startSliders(earlier, onTouch) {
  sliders.forEach((slider, index) => {
    const { panel, input, low, span } = slider;
    const answer = earlier.length === sliders.length ? earlier[index] : null;
    const isWhole = Number.isInteger(low) && Number.isInteger(span) && span > 1;
    input.step = isWhole ? 1 : span / 100;
    input.value = low + (((answer ?? 0) + 1) * span) / 2;
    const accept = () => {
      untouched.delete(slider);
      fill(panel, { answer: input.valueAsNumber.toLocaleString(), unanswered: false });
    };
    // A tap that moves nothing is how someone chooses the middle.
    for (const touch of ["input", "pointerup"]) input.addEventListener(touch, accept);
    input.addEventListener("pointerup", onTouch);
    if (answer !== null) accept();
  });
}
