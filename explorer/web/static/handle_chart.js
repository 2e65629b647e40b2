// A chart with a handle that snaps to `stops` ({x, y, text, value}). Emits `change` (a stop's value) on release.
import { Chart } from "./chart.js";
import { clamp, createElement } from "./dom.js";

const KEY_STEPS = { ArrowRight: 1, ArrowUp: 1, ArrowLeft: -1, ArrowDown: -1, Home: -Infinity, End: Infinity };

export default async function renderHandleChart({ parentElement, data, setTriggerValue }) {
  const chart = parentElement.querySelector(".handle-chart")?.controller ?? new HandleChart(parentElement);
  await chart.update(data, setTriggerValue);
  return () => chart.chart.disposeIfDetached();
}

class HandleChart {
  constructor(parentElement) {
    const element = createElement(parentElement, "div", { className: "handle-chart", controller: this });
    this.readout = createElement(element, "p", { className: "readout" });
    this.area = createElement(element, "div", { className: "handle-area" });
    this.chart = new Chart(this.area);
    this.guide = createElement(this.area, "div", { className: "handle-guide" });
    this.handle = createElement(this.area, "div", { className: "handle", tabIndex: 0, role: "slider", hidden: true });
    this.area.addEventListener("pointerdown", (event) => this.startDrag(event), true);
    this.handle.addEventListener("keydown", (event) => this.handleKeyDown(event));
    this.handle.addEventListener("keyup", () => this.commit());
  }

  async update(data, emit) {
    this.data = data;
    this.emit = emit;
    // The response to an earlier change must not move a handle that the user has moved again.
    if (!this.isDirty) this.index = data.index;
    this.index = clamp(this.index, 0, data.stops.length - 1);
    Object.assign(this.handle, { ariaLabel: data.label, ariaValueMin: 0, ariaValueMax: data.stops.length - 1 });
    this.readout.textContent = data.stops[this.index].text;
    await this.chart.update(data.chart, () => {});
    if (!this.hasListener) {
      this.hasListener = true;
      this.chart.element.on("plotly_afterplot", () => this.drawHandle());
    }
    this.drawHandle();
  }

  getPixel({ x, y }) {
    const { xaxis, yaxis } = this.chart.element._fullLayout;
    return { left: xaxis._offset + xaxis.c2p(x), top: yaxis._offset + yaxis.c2p(y) };
  }

  drawHandle() {
    const stop = this.data.stops[this.index];
    const { left, top } = this.getPixel(stop);
    const { xaxis, yaxis } = this.chart.element._fullLayout;
    Object.assign(this.handle.style, { left: `${left}px`, top: `${top}px` });
    Object.assign(this.guide.style, {
      left: `${xaxis._offset}px`,
      top: `${top}px`,
      width: `${left - xaxis._offset}px`,
      height: `${yaxis._offset + yaxis._length - top}px`,
    });
    Object.assign(this.handle, { hidden: false, ariaValueNow: this.index, ariaValueText: stop.text });
    this.readout.textContent = stop.text;
  }

  moveTo(index) {
    this.isDirty ||= index !== this.index;
    this.index = index;
    this.drawHandle();
  }

  commit() {
    if (!this.isDirty) return;
    this.isDirty = false;
    this.emit("change", this.data.stops[this.index].value);
  }

  handleKeyDown(event) {
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    this.moveTo(clamp(this.index + KEY_STEPS[event.key], 0, this.data.stops.length - 1));
  }

  findNearestIndex({ clientX, clientY }) {
    const bounds = this.area.getBoundingClientRect();
    const distances = this.data.stops.map((stop) => {
      const { left, top } = this.getPixel(stop);
      return Math.hypot(bounds.left + left - clientX, this.data.snapsByX ? 0 : bounds.top + top - clientY);
    });
    return distances.indexOf(Math.min(...distances));
  }

  startDrag(downEvent) {
    if (downEvent.button !== 0 || this.handle.hidden || downEvent.target.closest(".modebar")) return;
    downEvent.preventDefault();
    this.handle.focus({ preventScroll: true });
    const abortController = new AbortController();
    const handlePointerEvent = (event) => {
      if (event.type !== "pointercancel") this.moveTo(this.findNearestIndex(event));
      if (event.type === "pointerup" || event.type === "pointercancel") {
        abortController.abort();
        this.commit();
      }
    };
    for (const type of ["pointermove", "pointerup", "pointercancel"]) {
      window.addEventListener(type, handlePointerEvent, { signal: abortController.signal });
    }
    handlePointerEvent(downEvent);
  }
}
