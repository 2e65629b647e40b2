// Shows the row of the dot that is hovered, tapped, or reached with the up and down arrow keys.
import { clamp, createElement, createSvgElement } from "../dom.js";
import { createMarkedText } from "./markers.js";

const MAX_FEATURE_COUNT = 9;
const MAX_HIT_DISTANCE_PX = 18;
const TOOLTIP_GAP_PX = 14;

export class DotInspector {
  // `onChange` is called when the selected dot changes, so that the stage can load the rows.
  constructor(canvas, svg, layer, onChange) {
    Object.assign(this, { canvas, layer, onChange });
    this.ring = createSvgElement(svg, "circle", { class: "dot-ring", r: 0 });
    this.tooltip = createElement(canvas, "div", { className: "dot-tooltip", role: "status", hidden: true });
    Object.assign(canvas, {
      tabIndex: 0,
      role: "group",
      ariaLabel: "The node's rows, as dots. The up and down arrow keys show each row.",
      onpointermove: (event) => this.selectNearest(event),
      onpointerdown: (event) => this.selectNearest(event),
      onpointerleave: (event) => event.pointerType === "mouse" && this.select(null),
      onfocus: () => canvas.matches(":focus-visible") && this.select(layer.targets[0]),
      onblur: () => this.select(null),
      onkeydown: (event) => this.handleKey(event),
    });
  }

  selectNearest({ clientX, clientY }) {
    const { left, top } = this.canvas.getBoundingClientRect();
    const getDistance = ({ x, y }) => Math.hypot(clientX - left - x, clientY - top - y);
    const [nearest] = this.layer.targets.sort((a, b) => getDistance(a) - getDistance(b));
    this.select(nearest && getDistance(nearest) < MAX_HIT_DISTANCE_PX ? nearest : null);
  }

  handleKey(event) {
    const direction = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!direction) return;
    event.preventDefault();
    const { targets } = this.layer;
    const index = targets.findIndex((target) => target.id === this.selectedId);
    this.select(targets.at((index + direction) % targets.length));
  }

  select(target) {
    if (target?.id === this.selectedId) return;
    this.selectedId = target?.id;
    this.onChange();
  }

  // `table` holds the dots' rows. It is undefined while it loads, and in a lesson without rows.
  render(table, featureIndex) {
    const target = this.layer.dots.get(this.selectedId)?.target;
    if (!target) this.selectedId = undefined;
    this.tooltip.hidden = !target || !(table || target.style.label);
    this.ring.setAttribute("r", target ? target.radius + 3 : 0);
    if (!target) return;
    this.ring.setAttribute("cx", target.x);
    this.ring.setAttribute("cy", target.y);
    this.tooltip.replaceChildren();
    if (table) this.renderRow(table, target, featureIndex);
    else createMarkedText(this.tooltip, target.style, target.style.label);
    const { offsetWidth, offsetHeight } = this.tooltip;
    const isOnRight = target.x > this.canvas.clientWidth / 2;
    const left = isOnRight ? target.x - TOOLTIP_GAP_PX - offsetWidth : target.x + TOOLTIP_GAP_PX;
    this.tooltip.style.left = `${clamp(left, 0, this.canvas.clientWidth - offsetWidth)}px`;
    this.tooltip.style.top = `${Math.max(target.y - offsetHeight / 2, 0)}px`;
  }

  // The feature of the current split is listed first.
  renderRow({ columns, rows, leadingCount }, { index, style }, featureIndex) {
    const row = rows[index];
    createMarkedText(this.tooltip, style, `${columns[0]} ${row[0]} · ${columns[1]} ${row[1]}`);
    const splitColumn = featureIndex === undefined ? -1 : leadingCount + featureIndex;
    const columnIndices = [...columns.keys()].slice(2).sort((a, b) => (b === splitColumn) - (a === splitColumn));
    const list = createElement(this.tooltip, "dl");
    for (const column of columnIndices.slice(0, MAX_FEATURE_COUNT)) {
      const className = column === splitColumn ? "split-feature" : "";
      createElement(list, "dt", { textContent: columns[column], className });
      createElement(list, "dd", { textContent: row[column] || "(blank)", className });
    }
    if (columnIndices.length > MAX_FEATURE_COUNT) createElement(list, "dt", { textContent: "…" });
  }
}
