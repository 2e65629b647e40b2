// The player's buttons, step counter and slider.
import { createButton, createElement } from "../dom.js";

export class Toolbar {
  constructor(parentElement, player) {
    const element = createElement(parentElement, "div", { className: "player-toolbar" });
    this.backButton = createButton(element, "Back", () => player.stepBackward(), { title: "← or PageUp" });
    this.nextButton = createButton(element, "Next", () => player.stepForward(), {
      className: "primary",
      title: "→ or PageDown",
    });
    this.playButton = createButton(element, "Play", () => player.togglePlayback(), { className: "play-button" });
    this.endButton = createButton(element, "End", () => player.seek(player.stepCount));
    this.counter = createElement(element, "p", { className: "step-counter" });
    this.slider = createElement(element, "input", {
      type: "range",
      min: 1,
      className: "step-slider",
      ariaLabel: "Step",
      oninput: () => player.seek(this.slider.valueAsNumber),
    });
    this.slot = createElement(element, "div", { className: "toolbar-slot" });
    this.presentToggle = createToggle(element, "Present", (isChecked) => player.setPresenting(isChecked));
  }

  update({ stepNumber, stepCount, isFinished, isPlaying, isPresenting }) {
    this.backButton.disabled = stepNumber === 1;
    for (const button of [this.nextButton, this.playButton, this.endButton]) button.disabled = isFinished;
    this.playButton.textContent = isPlaying ? "Pause" : "Play";
    this.counter.textContent = `Step ${stepNumber} of ${stepCount}`;
    // Reserves the width of the last step's text, so that the slider does not move under the pointer.
    this.counter.style.minWidth = `${7 + 2 * String(stepCount).length}ch`;
    Object.assign(this.slider, { max: stepCount, value: stepNumber });
    this.presentToggle.checked = isPresenting;
  }
}

// Returns the checkbox.
export function createToggle(parentElement, label, onChange) {
  const element = createElement(parentElement, "label", { className: "toggle" });
  const checkbox = createElement(element, "input", { type: "checkbox", onchange: () => onChange(checkbox.checked) });
  createElement(element, "span", { textContent: label });
  return checkbox;
}
