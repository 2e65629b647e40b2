// A viewport onto a large SVG: zoom and pan by mouse, touch and wheel. Boxes are {x, y, width, height} in SVG units.
import { clamp, createElement, prefersReducedMotion } from "./dom.js";

const MAX_FIT_SCALE = 1.5;
const MIN_SCALE = 0.02;
const MAX_SCALE = 5;
const MARGIN_PX = 4;
const DRAG_THRESHOLD_PX = 6;

export class TreeViewport {
  // `onClick(event)` receives the pointerdown of a press that did not drag. `onMove()` follows every transform.
  constructor(parentElement, { onClick, onMove }) {
    this.element = createElement(parentElement, "div", { className: "viewport" });
    this.canvas = createElement(this.element, "div", { className: "canvas" });
    Object.assign(this, { onClick, onMove, scale: 1, offsetX: 0, offsetY: 0, pointers: new Map() });
    this.element.addEventListener("pointerdown", (event) => this.handlePointerDown(event));
    this.element.addEventListener("pointermove", (event) => this.handlePointerMove(event));
    this.element.addEventListener("pointerup", (event) => this.handlePointerEnd(event));
    this.element.addEventListener("pointercancel", (event) => this.handlePointerEnd(event));
  }

  getFitScale({ width, height }) {
    const { clientWidth, clientHeight } = this.element;
    return Math.min((clientWidth - MARGIN_PX) / width, (clientHeight - MARGIN_PX) / height, MAX_FIT_SCALE);
  }

  // Aligns the top of `content`, and centres it, or centres `centerX` as far as `content` then still fills the width.
  showContent(content, scale, centerX) {
    const { clientWidth } = this.element;
    const freeWidth = clientWidth - content.width * scale;
    this.scale = scale;
    this.offsetX = freeWidth >= 0 ? freeWidth / 2 : clamp(clientWidth / 2 - centerX * scale, freeWidth, 0);
    this.offsetY = MARGIN_PX / 2;
  }

  // Pans by the minimum distance that shows `box`. Its top left corner takes priority.
  revealBox({ x, y, width, height }) {
    const clampOffset = (offset, start, size, viewportSize) =>
      Math.max(
        Math.min(offset, viewportSize - MARGIN_PX / 2 - (start + size) * this.scale),
        MARGIN_PX / 2 - start * this.scale,
      );
    this.offsetX = clampOffset(this.offsetX, x, width, this.element.clientWidth);
    this.offsetY = clampOffset(this.offsetY, y, height, this.element.clientHeight);
  }

  panBy(deltaX, deltaY, { animate = false } = {}) {
    this.offsetX += deltaX;
    this.offsetY += deltaY;
    this.applyTransform({ animate });
  }

  // Zooms about a point in client coordinates, by default the centre.
  zoomBy(factor, clientX, clientY) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const originX = clientX === undefined ? width / 2 : clientX - left;
    const originY = clientY === undefined ? height / 2 : clientY - top;
    const ratio = clamp(this.scale * factor, MIN_SCALE, MAX_SCALE) / this.scale;
    this.offsetX = originX - (originX - this.offsetX) * ratio;
    this.offsetY = originY - (originY - this.offsetY) * ratio;
    this.scale *= ratio;
    this.hasManualZoom = true;
    this.applyTransform({ animate: false });
  }

  applyTransform({ animate }) {
    this.canvas.style.transition = animate && !prefersReducedMotion() ? "transform 0.25s" : "none";
    this.canvas.style.transform = `translate(${this.offsetX}px, ${this.offsetY}px) scale(${this.scale})`;
    this.onMove();
  }

  handlePointerDown(event) {
    if (event.button !== 0 || event.target.closest("button")) return;
    this.element.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, event);
    this.pressEvent = this.pointers.size === 1 ? event : null;
  }

  handlePointerMove(event) {
    const previous = this.pointers.get(event.pointerId);
    if (!previous || (this.pressEvent && getDistance(event, this.pressEvent) <= DRAG_THRESHOLD_PX)) return;
    this.pressEvent = null;
    const other = [...this.pointers.values()].find((pointer) => pointer !== previous);
    this.pointers.set(event.pointerId, event);
    if (other) {
      this.zoomBy(getDistance(event, other) / (getDistance(previous, other) || 1), other.clientX, other.clientY);
    } else {
      this.panBy(event.clientX - previous.clientX, event.clientY - previous.clientY);
    }
  }

  handlePointerEnd(event) {
    const { pressEvent } = this;
    this.pressEvent = null;
    if (this.pointers.delete(event.pointerId) && pressEvent && event.type === "pointerup") this.onClick(pressEvent);
  }
}

function getDistance(first, second) {
  return Math.hypot(first.clientX - second.clientX, first.clientY - second.clientY);
}
