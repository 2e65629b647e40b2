// Draws a Plotly figure in the page's theme. Emits `click` (a point's customdata) and `drag` (an x-axis value).
import { clamp, createElement } from "./dom.js";

const PLOTLY_URL = "./assets/plotly.min.js";
const DRAG_THROTTLE_MS = 140;
const PNG_SCALE = 3;

export default async function renderChart({ parentElement, data, setTriggerValue }) {
  const chart = parentElement.querySelector(".chart")?.controller ?? new Chart(parentElement);
  await chart.update(data, setTriggerValue);
  return () => chart.disposeIfDetached();
}

export class Chart {
  // `onDraw` is called after each draw, to position any element that is laid over the chart.
  constructor(parentElement, onDraw) {
    this.onDraw = onDraw;
    this.element = createElement(parentElement, "div", { className: "chart", controller: this });
    this.element.addEventListener("pointerdown", (event) => this.startDrag(event), true);
    this.resizeObserver = new ResizeObserver(() => this.handleResize());
  }

  async update(data, emit) {
    this.data = data;
    this.emit = emit;
    this.element.style.height = data.height;
    this.element.classList.toggle("draggable", Boolean(data.draggable));
    this.element.classList.toggle("clickable", Boolean(data.clickable));
    this.element.classList.add("drawing");
    // An offline page has Plotly inline.
    if (!window.Plotly) {
      window.treeExplorerPlotlyPromise ??= loadPlotly();
      await window.treeExplorerPlotlyPromise;
    }
    await this.drawFigure();
    this.element.classList.remove("drawing");
    // Plotly adds `on` to the element during the first draw.
    if (!this.hasListeners) {
      this.hasListeners = true;
      this.element.on("plotly_click", ({ points }) => this.handleClick(points[0]));
      this.resizeObserver.observe(this.element);
    }
  }

  disposeIfDetached() {
    if (this.element.isConnected) return;
    this.resizeObserver.disconnect();
    window.Plotly?.purge(this.element);
  }

  async drawFigure() {
    const { figure } = this.data;
    const style = getComputedStyle(this.element);
    const textColor = style.getPropertyValue("--st-text-color").trim();
    const backgroundColor = style.getPropertyValue("--st-background-color").trim();
    this.drawnSize = { width: this.element.clientWidth, height: this.element.clientHeight };
    const fontSize = parseFloat(style.fontSize);
    const axisStyle = { gridcolor: "rgba(128, 128, 128, 0.2)", title: { font: { size: fontSize } } };
    // `marginEm` is a margin in units of the font size.
    const { marginEm, ...figureLayout } = structuredClone(figure.layout);
    for (const [side, length] of Object.entries(marginEm ?? {})) figureLayout.margin[side] = length * fontSize;
    const layout = {
      ...figureLayout,
      ...this.drawnSize,
      font: { family: style.fontFamily, size: fontSize, color: textColor },
      paper_bgcolor: backgroundColor,
      plot_bgcolor: backgroundColor,
      modebar: { bgcolor: backgroundColor, color: "#8b929e", activecolor: textColor },
      template: { layout: { xaxis: axisStyle, yaxis: axisStyle } },
    };
    for (const trace of figure.data) {
      if (trace.textfont) trace.textfont.color = textColor;
    }
    // A new config object would make Plotly rebuild the chart instead of updating it.
    this.config ??= this.createConfig();
    await Plotly.react(this.element, figure.data, layout, this.config);
    this.isDrawn = true;
    this.onDraw?.();
  }

  getPlotArea() {
    const { l: left, t: top, w: width, h: height } = this.element._fullLayout._size;
    return { left, top, width, height };
  }

  // Converts a value on the "x" or "y" axis to pixels from the chart's top left corner, within the plot area.
  toPixel(axisName, value) {
    const axis = this.element._fullLayout[`${axisName}axis`];
    return axis._offset + clamp(axis.c2p(value), 0, axis._length);
  }

  createConfig() {
    const createSaveButton = (format, icon) => ({
      name: `Save as ${format.toUpperCase()}`,
      icon,
      click: () => this.downloadImage(format),
    });
    return {
      modeBarButtons: [[createSaveButton("png", Plotly.Icons.camera), createSaveButton("svg", Plotly.Icons.disk)]],
      displaylogo: false,
      doubleClick: false,
      showTips: false,
    };
  }

  downloadImage(format) {
    // The image does not embed the page's web font, so its text is laid out in a system font.
    const { width, height, font } = this.element.layout;
    const layout = { ...this.element.layout, font: { ...font, family: "Arial, sans-serif" } };
    const options = { format, filename: this.data.fileName, width, height, scale: format === "png" ? PNG_SCALE : 1 };
    Plotly.downloadImage({ data: this.element.data, layout }, options);
  }

  handleResize() {
    const { clientWidth, clientHeight } = this.element;
    const isResized = clientWidth !== this.drawnSize.width || clientHeight !== this.drawnSize.height;
    if (clientWidth > 0 && isResized) this.drawFigure();
  }

  handleClick({ customdata }) {
    if (this.data.clickable && customdata !== undefined) this.emit("click", customdata);
  }

  startDrag(downEvent) {
    if (!this.data.draggable || downEvent.button !== 0 || downEvent.target.closest(".modebar, .legend")) return;
    // A drag that goes to the server is throttled, and a guide follows the pointer meanwhile.
    const { isDragLocal } = this.data;
    const guide = createElement(isDragLocal ? null : this.element, "div", { className: "drag-guide" });
    const abortController = new AbortController();
    let lastEmitTime = 0;
    const handlePointerEvent = (event) => {
      const axis = this.element._fullLayout.xaxis;
      const pointerX = event.clientX - this.element.getBoundingClientRect().left - axis._offset;
      const clampedX = clamp(pointerX, 0, axis._length);
      guide.style.left = `${axis._offset + clampedX}px`;
      if (isDragLocal || event.type !== "pointermove" || event.timeStamp - lastEmitTime > DRAG_THROTTLE_MS) {
        lastEmitTime = event.timeStamp;
        this.emit("drag", axis.p2c(clampedX));
      }
      if (event.type === "pointerup" || event.type === "pointercancel") {
        guide.remove();
        abortController.abort();
      }
    };
    downEvent.preventDefault();
    for (const type of ["pointermove", "pointerup", "pointercancel"]) {
      window.addEventListener(type, handlePointerEvent, { signal: abortController.signal });
    }
    handlePointerEvent(downEvent);
  }
}

function loadPlotly() {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: PLOTLY_URL });
    script.onload = resolve;
    script.onerror = () => {
      // The next chart retries the request.
      window.treeExplorerPlotlyPromise = null;
      reject(new Error("The charts could not be loaded. Reload the page."));
    };
    document.head.append(script);
  });
}
