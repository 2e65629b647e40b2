// The shape of each class. The names are Plotly's, so a class has the same shape in the dots and in the charts.
import { createElement, createSvgElement } from "../dom.js";

// Each path fits the square from -1 to 1.
export const SYMBOL_PATHS = {
  circle: "M1 0A1 1 0 1 1 -1 0A1 1 0 1 1 1 0Z",
  square: "M-.86-.86H.86V.86H-.86Z",
  diamond: "M0-1.15L1.15 0L0 1.15L-1.15 0Z",
  "triangle-up": "M0-1.05L1.1 .9H-1.1Z",
  cross: "M-.4-1H.4V-.4H1V.4H.4V1H-.4V.4H-1V-.4H-.4Z",
  x: "M0-.5L.5-1L1-.5L.5 0L1 .5L.5 1L0 .5L-.5 1L-1 .5L-.5 0L-1-.5L-.5-1Z",
  star: "M0-1.15L.36-.42L1.14-.3L.57 .26L.7 1.03L0 .67L-.7 1.03L-.57 .26L-1.14-.3L-.36-.42Z",
};

export function createMarker(parent, { color, symbol }) {
  const svg = createSvgElement(parent, "svg", { class: "marker", viewBox: "-1.2 -1.2 2.4 2.4", "aria-hidden": true });
  createSvgElement(svg, "path", { d: SYMBOL_PATHS[symbol], fill: color });
  return svg;
}

export function createMarkedText(parent, style, ...texts) {
  const element = createElement(parent, "span", { className: "marked-text" });
  createMarker(element, style);
  for (const textContent of texts) createElement(element, "span", { textContent });
  return element;
}
