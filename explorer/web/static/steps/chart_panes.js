// The two charts that can replace the tree: the decision regions, and the impurity curves.
import { Chart } from "../chart.js";
import { createElement } from "../dom.js";
import { formatKey } from "./keys.js";

export class RegionsPane {
  // Null selects the default feature.
  axes = { x: null, y: null };

  constructor(parentElement, player) {
    this.player = player;
    const controls = createElement(parentElement, "div", { className: "pane-controls", hidden: !player.isOnline });
    const createSelect = (name, ariaLabel) =>
      createElement(controls, "select", {
        ariaLabel,
        onchange: ({ target }) => this.setAxis(name, Number(target.value)),
      });
    this.selects = { x: createSelect("x", "Across"), y: createSelect("y", "Up") };
    const body = createElement(parentElement, "div", { className: "panel-body" });
    this.chart = new Chart(body, () => this.positionLine());
    this.line = createElement(body, "div", { className: "region-line", hidden: true });
    this.caption = createElement(parentElement, "p", { className: "panel-title" });
  }

  reset() {
    this.axes = { x: null, y: null };
  }

  // Choosing the other axis's feature swaps the two.
  setAxis(name, featureIndex) {
    const { x, y } = this.resource.axes;
    const isSwap = featureIndex === (name === "x" ? y : x);
    this.axes = isSwap ? { x: y, y: x } : { x, y, [name]: featureIndex };
    this.player.render();
  }

  getKey({ frame, view }) {
    return formatKey("regions", frame.nodeId, view.builtNodeCount ?? frame.builtNodeCount, this.axes.x, this.axes.y);
  }

  update(context) {
    const resource = this.player.getResource(this.getKey(context));
    this.split = resource ? context.view.split : null;
    if (!resource || resource === this.resource) return this.positionLine();
    this.resource = resource;
    for (const [name, select] of Object.entries(this.selects)) {
      select.replaceChildren(...resource.features.map(({ index, name }) => new Option(name, index)));
      Object.assign(select, { value: resource.axes[name], hidden: resource.axes.y === null });
    }
    Object.assign(this.caption, { textContent: resource.caption, title: resource.caption });
    this.chart.update({ figure: resource.figure, fileName: "regions", height: "100%" });
  }

  // Draws a split that is being tried across the node's own region.
  positionLine() {
    const { split, chart, resource } = this;
    const axis = ["x", "y"].find((name) => resource?.axes[name] === split?.featureIndex);
    this.line.hidden = !(split && axis && !split.isChosen && split.thresholdPosition !== null && chart.isDrawn);
    if (this.line.hidden) return;
    const bounds = { ...resource.nodeBounds, [axis]: [split.thresholdPosition, split.thresholdPosition] };
    const [left, right] = bounds.x.map((value) => chart.toPixel("x", value));
    const [bottom, top] = bounds.y.map((value) => chart.toPixel("y", value));
    this.line.style.cssText = `left: ${left}px; top: ${top}px; width: ${right - left}px; height: ${bottom - top}px`;
    this.line.className = `region-line along-${axis}`;
  }
}

export class CurvesPane {
  constructor(parentElement, player) {
    this.player = player;
    this.message = createElement(parentElement, "p", { textContent: "The curves are for a node with two classes." });
    this.body = createElement(parentElement, "div", { className: "panel-body" });
    this.chart = new Chart(this.body);
  }

  getKey({ frame, node }) {
    return node.hasCurves ? formatKey("curves", frame.nodeId) : null;
  }

  update(context) {
    this.message.hidden = context.node.hasCurves;
    this.body.hidden = !context.node.hasCurves;
    const figure = this.player.getResource(this.getKey(context))?.figure;
    const trace = context.view.split?.curveTrace;
    if (!figure || (figure === this.figure && trace === this.trace)) return;
    Object.assign(this, { figure, trace });
    const data = trace ? [...figure.data, trace] : figure.data;
    this.chart.update({ figure: { ...figure, data }, fileName: "curves", height: "100%" });
  }
}
