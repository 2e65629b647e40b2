// Shows labelled lines of MathML. A line wraps between its terms, and the font shrinks until all lines fit.
import { createElement, shrinkToFit } from "./dom.js";

const MIN_FONT_SCALE = 0.68;

export class FormulaPanel {
  constructor(parentElement) {
    this.element = createElement(parentElement, "div", { className: "formulas" });
    this.title = createElement(this.element, "p", { className: "panel-title" });
    this.body = createElement(this.element, "div", { className: "formula-lines" });
    new ResizeObserver(() => this.fitLines()).observe(this.element);
  }

  update(title, lines) {
    if (lines === this.lines && title === this.title.textContent) return;
    this.lines = lines;
    Object.assign(this.title, { textContent: title, title });
    this.body.replaceChildren(...lines.flatMap(createCells));
    // Measuring in the next frame shares one layout with the other panels.
    requestAnimationFrame(() => this.fitLines());
  }

  fitLines() {
    shrinkToFit(this.body, MIN_FONT_SCALE);
  }
}

// `terms` and `result` are MathML that Python generated from numbers only.
function createCells({ label, terms, result }) {
  const toMath = (content) => `<math>${content}</math>`;
  return [
    createElement(null, "span", { className: "formula-label", textContent: label, title: label }),
    createElement(null, "span", { className: "formula-terms", innerHTML: terms.map(toMath).join("") }),
    createElement(null, "span", { className: "formula-result", innerHTML: result && toMath(result) }),
  ];
}
