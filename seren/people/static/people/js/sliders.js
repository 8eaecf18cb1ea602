// The event's private numeric questions. The device keeps answers on a scale of -1 to 1.

const sliders = [...document.querySelectorAll("[data-slider]")].map((panel) => {
  const [input, readout] = [panel.querySelector("input"), panel.querySelector("b")];
  const [low, high] = [Number(input.min), Number(input.max)];
  return { input, readout, low, span: high - low };
});

export const answers = () =>
  sliders.map(({ input, low, span }) => Math.min(1, (2 * (input.valueAsNumber - low)) / span - 1));

export function startSliders(earlier, onChange) {
  sliders.forEach(({ input, readout, low, span }, index) => {
    const isWhole = Number.isInteger(low) && Number.isInteger(span) && span > 1;
    input.step = isWhole ? 1 : span / 100;
    const answer = earlier.length === sliders.length ? earlier[index] : 0;
    input.value = low + ((answer + 1) * span) / 2;
    const showValue = () => (readout.textContent = input.valueAsNumber.toLocaleString());
    input.addEventListener("input", showValue);
    input.addEventListener("change", onChange);
    showValue();
  });
}
