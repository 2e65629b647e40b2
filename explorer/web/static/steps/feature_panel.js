// The current split's feature: its gain curve and distribution, with a handle that moves the threshold.
import { Chart } from "../chart.js";
import { createElement } from "../dom.js";

const KEY_DIRECTIONS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

export class FeaturePanel {
  // The handlers are `onDrag(axisValue)`, `onNudge(direction)`, and `onApproach()` when a drag is likely.
  constructor(parentElement, { onDrag, onNudge, onApproach }) {
    this.onDrag = onDrag;
    this.element = createElement(parentElement, "section", { className: "feature-panel", onpointermove: onApproach });
    this.title = createElement(this.element, "p", { className: "panel-title" });
    this.body = createElement(this.element, "div", { className: "panel-body" });
    this.chart = new Chart(this.body, () => this.positionHandle());
    this.line = createElement(this.body, "div", { className: "threshold-line", hidden: true });
    this.handle = createElement(this.body, "div", {
      className: "threshold-handle",
      role: "slider",
      ariaLabel: "Threshold",
      hidden: true,
      onfocus: onApproach,
      onpointerdown: (event) => this.chart.startDrag(event),
      onkeydown: (event) => {
        if (!KEY_DIRECTIONS[event.key]) return;
        event.preventDefault();
        onNudge(KEY_DIRECTIONS[event.key]);
      },
    });
    this.handle.dataset.ownKeys = "";
  }

  // With `isCurvePartial`, the curve ends at the threshold of `split`.
  update(resource, split, { isCurvePartial, isDraggable }) {
    this.element.classList.toggle("empty", !resource);
    if (!resource) return;
    this.position = resource.hasThresholds ? (split?.thresholdPosition ?? null) : null;
    this.isDraggable = isDraggable && resource.hasThresholds;
    const valueText = split?.valueText ?? "";
    this.handle.textContent = this.isDraggable ? `◂ ${valueText} ▸` : valueText;
    Object.assign(this.handle, {
      ariaValueText: valueText,
      ariaValueNow: this.position,
      tabIndex: isDraggable ? 0 : -1,
    });
    const curveEnd = isCurvePartial ? this.position : null;
    const state = [resource, curveEnd, this.isDraggable];
    if (state.every((value, index) => value === this.state?.[index])) return this.positionHandle();
    this.state = state;
    this.title.textContent = resource.title;
    const data = { figure: this.buildFigure(resource, curveEnd), fileName: "column", height: "100%" };
    this.chart.update({ ...data, draggable: this.isDraggable, isDragLocal: true }, (_, value) => this.onDrag(value));
  }

  buildFigure({ figure, hasThresholds }, curveEnd) {
    if (!hasThresholds) return figure;
    const layout = { ...figure.layout, marginEm: { l: 1.5, r: 0.7, t: 1.6, b: 2.9 } };
    if (curveEnd === null) return { ...figure, layout };
    const [curve, ...histogram] = figure.data;
    const y = curve.y.map((gain, index) => (curve.x[index] <= curveEnd ? gain : null));
    return { data: [{ ...curve, y }, ...histogram], layout: { ...layout, annotations: [] } };
  }

  positionHandle() {
    const isVisible = this.position !== null && this.chart.isDrawn;
    this.line.hidden = !isVisible;
    this.handle.hidden = !isVisible;
    if (!isVisible) return;
    const { top, height } = this.chart.getPlotArea();
    const x = this.chart.toPixel("x", this.position);
    this.line.style.cssText = `left: ${x}px; top: ${top}px; height: ${height}px`;
    // The handle shifts in proportion to its position, so that it stays inside the panel at both ends.
    const fraction = x / this.chart.drawnSize.width;
    const shift = fraction < 0.2 ? fraction / 0.4 : fraction > 0.8 ? 1 - (1 - fraction) / 0.4 : 0.5;
    this.handle.style.cssText = `left: ${x}px; translate: ${-100 * shift}%`;
  }
}
