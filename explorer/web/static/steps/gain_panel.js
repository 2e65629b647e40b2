// The gain of each candidate or feature as a bar chart, with the labels drawn over the bars.
import { Chart } from "../chart.js";
import { createElement } from "../dom.js";

const MIN_ROW_HEIGHT_EM = 1.28;
const MAX_ROW_HEIGHT_EM = 2.3;
const TEXT_PADDING_PX = 5;
const ACCENT_COLOR = "#7c5ce0";
const BEST_FILL = "rgba(124, 92, 224, 0.42)";
const OTHER_FILL = "rgba(139, 146, 158, 0.3)";
const TRANSPARENT = "rgba(0, 0, 0, 0)";

export class GainPanel {
  constructor(parentElement, onSelect) {
    this.onSelect = onSelect;
    this.element = createElement(parentElement, "section", { className: "gain-panel" });
    this.title = createElement(this.element, "p", { className: "panel-title" });
    this.body = createElement(this.element, "div", { className: "panel-body" });
    this.chart = new Chart(this.body);
    this.textContext = createElement(null, "canvas").getContext("2d");
    new ResizeObserver(() => this.draw()).observe(this.body);
  }

  // `ownBar` is a split that is not the search's, and is ranked among the others.
  update(gains, ownBar, isClickable) {
    if (gains === this.gains && ownBar === this.ownBar) return;
    Object.assign(this, { gains, ownBar, isClickable });
    this.draw();
  }

  draw() {
    const { clientWidth: width, clientHeight: height } = this.body;
    if (!this.gains || !width) return;
    const { fontSize, fontFamily } = getComputedStyle(this.chart.element);
    const em = parseFloat(fontSize);
    this.textContext.font = `bold ${fontSize} ${fontFamily}`;
    const bars = this.selectBars(Math.floor(height / (MIN_ROW_HEIGHT_EM * em)));
    const totalCount = this.gains.totalCount + (this.ownBar ? 1 : 0);
    this.title.textContent = this.gains.title + (bars.length < totalCount ? ` (${bars.length}/${totalCount})` : "");
    this.body.ariaLabel = bars.map((bar) => `${bar.label} ${bar.text}`).join("; ");
    const rowCount = Math.max(bars.length, height / (MAX_ROW_HEIGHT_EM * em));
    const data = { figure: this.buildFigure(bars, width, rowCount), fileName: "gain", height: "100%" };
    this.chart.update({ ...data, clickable: this.isClickable }, (_, index) => {
      if (bars[index].spec) this.onSelect(bars[index].spec);
    });
  }

  // The current bar stays visible when the others are cut to `capacity`.
  selectBars(capacity) {
    const bars = [...this.gains.bars];
    if (this.ownBar) {
      const index = bars.findIndex((bar) => bar.gain < this.ownBar.gain);
      bars.splice(index < 0 ? bars.length : index, 0, this.ownBar);
    }
    const visibleBars = bars.slice(0, capacity);
    const hiddenCurrentBar = bars.slice(capacity).find((bar) => bar.isCurrent);
    return hiddenCurrentBar && capacity > 1 ? visibleBars.with(-1, hiddenCurrentBar) : visibleBars;
  }

  buildFigure(bars, width, rowCount) {
    const positions = [...bars.keys()];
    const axisEnd = Math.max(this.gains.axisEnd, ...bars.map((bar) => bar.gain ?? 0)) || 1;
    const inset = (axisEnd * TEXT_PADDING_PX) / width;
    const values = bars.map((bar) => (bar.isBest ? `★ ${bar.text}` : bar.gain === null ? "?" : bar.text));
    const labels = bars.map((bar, index) => {
      const maxWidth = width - this.textContext.measureText(values[index]).width - 4 * TEXT_PADDING_PX;
      const isTooLong = this.textContext.measureText(bar.label).width > maxWidth;
      return this.truncateText((isTooLong && bar.shortLabel) || bar.label, maxWidth);
    });
    const createTextTrace = (x, texts, textposition) => ({
      type: "scatter",
      mode: "text",
      x: positions.map(() => x),
      y: positions,
      text: texts.map((text, index) => (bars[index].isCurrent ? `<b>${escapeText(text)}</b>` : escapeText(text))),
      textposition,
      hoverinfo: "skip",
    });
    const barTrace = {
      type: "bar",
      orientation: "h",
      x: bars.map((bar) => bar.gain),
      y: positions,
      width: 0.86,
      customdata: positions,
      marker: { color: bars.map((bar) => (bar.isBest ? BEST_FILL : OTHER_FILL)) },
      hovertext: bars.map((bar) => escapeText(`${bar.label}: ${bar.text}`)),
      hoverinfo: "text",
    };
    const currentIndex = bars.findIndex((bar) => bar.isCurrent);
    const outline = { type: "rect", x0: 0, x1: axisEnd, y0: currentIndex - 0.45, y1: currentIndex + 0.45 };
    const axis = { visible: false, fixedrange: true };
    return {
      data: [
        barTrace,
        createTextTrace(inset, labels, "middle right"),
        createTextTrace(axisEnd - inset, values, "middle left"),
      ],
      layout: {
        margin: { l: 0, r: 0, t: 0, b: 0 },
        xaxis: { ...axis, range: [-inset / 4, axisEnd + inset / 4] },
        yaxis: { ...axis, range: [rowCount - 0.5, -0.55] },
        shapes:
          currentIndex < 0 ? [] : [{ ...outline, fillcolor: TRANSPARENT, line: { color: ACCENT_COLOR, width: 1.5 } }],
        showlegend: false,
        dragmode: false,
        hovermode: "y",
      },
    };
  }

  // Removes the middle, because a label starts with a name and ends with a value.
  truncateText(text, maxWidth) {
    const characters = [...text];
    const measure = (candidate) => this.textContext.measureText(candidate).width;
    let result = text;
    let length = Math.floor((characters.length * maxWidth) / measure(text));
    for (; length > 2 && measure(result) > maxWidth; length -= 1) {
      const headLength = Math.ceil(length * 0.55);
      result = `${characters.slice(0, headLength).join("")}…${characters.slice(headLength - length).join("")}`;
    }
    return result;
  }
}

// Plotly reads HTML, and passes text between two dollar signs to MathJax.
function escapeText(text) {
  return text.replace(/[&<>$]/g, (character) => `&#${character.charCodeAt(0)};`);
}
