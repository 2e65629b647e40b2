// Draws dots in an SVG group, and moves each from its previous position to its next.
// One script drives the animation, because a CSS transition would give every dot a compositor layer.
import { createSvgElement, prefersReducedMotion } from "../dom.js";
import { SYMBOL_PATHS } from "./markers.js";

const MOVE_DURATION_MS = 420;
const FALL_DURATION_MS = 480;
const FALL_STAGGER_MS = 420;

export class DotLayer {
  dots = new Map();

  constructor(svg, className) {
    this.group = createSvgElement(svg, "g", { class: className });
  }

  // A target is {id, index, style, x, y, radius}. With `origin`, the dot falls from that position.
  update(targets, { animate }) {
    const previousDots = this.dots;
    this.dots = new Map();
    for (const [order, target] of targets.entries()) {
      const previous = previousDots.get(target.id);
      previousDots.delete(target.id);
      const element = previous?.element ?? createSvgElement(this.group, "path");
      if (previous?.target.style !== target.style) {
        element.setAttribute("d", SYMBOL_PATHS[target.style.symbol]);
        element.setAttribute("fill", target.style.color);
      }
      const start = target.origin ?? previous?.position ?? { ...target, radius: 0 };
      const delay = target.origin ? (FALL_STAGGER_MS * (target.index ?? order)) / targets.length : 0;
      this.dots.set(target.id, { element, target, start, delay, position: start });
    }
    for (const { element } of previousDots.values()) element.remove();
    cancelAnimationFrame(this.animationId);
    this.startTime = performance.now();
    // The first frame is drawn slightly into the movement, so that a key press has a visible effect at once.
    this.drawFrame(animate && !prefersReducedMotion() ? 16 : Infinity);
  }

  drawFrame(elapsedMs) {
    let isMoving = false;
    for (const dot of this.dots.values()) {
      const { start, target } = dot;
      const duration = target.origin ? FALL_DURATION_MS : MOVE_DURATION_MS;
      const progress = Math.min(Math.max((elapsedMs - dot.delay) / duration, 0), 1);
      const eased = 1 - (1 - progress) ** 3;
      const interpolate = (name, fraction) => start[name] + (target[name] - start[name]) * fraction;
      // A falling dot moves sideways first, and accelerates downward.
      const y = interpolate("y", target.origin ? progress ** 2 : eased);
      const [x, radius] = [interpolate("x", eased), interpolate("radius", eased)];
      dot.position = { x, y, radius };
      dot.element.setAttribute("transform", `matrix(${radius} 0 0 ${radius} ${x} ${y})`);
      isMoving ||= progress < 1;
    }
    if (isMoving) this.animationId = requestAnimationFrame(() => this.drawFrame(performance.now() - this.startTime));
  }

  get targets() {
    return [...this.dots.values()].map((dot) => dot.target);
  }
}
