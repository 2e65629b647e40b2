// Helpers for building DOM elements. Text is always assigned as a property, never parsed as markup.
const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

// Appends the new element to `parent`, unless that is null.
export function createElement(parent, tagName, properties = {}) {
  const element = Object.assign(document.createElement(tagName), properties);
  parent?.append(element);
  return element;
}

export function createSvgElement(parent, tagName, attributes = {}) {
  const element = document.createElementNS(SVG_NAMESPACE, tagName);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  parent?.append(element);
  return element;
}

export function createButton(parent, label, onclick, properties = {}) {
  return createElement(parent, "button", { type: "button", textContent: label, onclick, ...properties });
}

export function clamp(value, min, max) {
  return Math.min(Math.max(value, min), max);
}

export function prefersReducedMotion() {
  return matchMedia("(prefers-reduced-motion: reduce)").matches;
}

// Reduces the font size of `element`, down to `minScale` of its inherited size, until its content does not overflow.
export function shrinkToFit(element, minScale) {
  const SCALE_STEP = 0.07;
  element.style.fontSize = "";
  const isOverflowing = () => element.scrollHeight > element.clientHeight || element.scrollWidth > element.clientWidth;
  for (let scale = 1 - SCALE_STEP; scale >= minScale && isOverflowing(); scale -= SCALE_STEP) {
    element.style.fontSize = `${scale}em`;
  }
}
