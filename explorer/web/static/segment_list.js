// Displays the ranked list that Python rendered and escaped. Emits `select` (a node id).
import { createElement } from "./dom.js";

const KEY_STEPS = { ArrowDown: 1, ArrowUp: -1 };

export default function renderSegmentList({ parentElement, data, setTriggerValue }) {
  const list =
    parentElement.querySelector(".segment-list") ?? createElement(parentElement, "div", { className: "segment-list" });
  list.style.maxHeight = data.height;
  // Replacing unchanged markup would lose the focus and the scroll position.
  if (list.markup !== data.markup) Object.assign(list, { markup: data.markup, innerHTML: data.markup, scrollTop: 0 });
  const rows = [...list.querySelectorAll("[data-segment]")];
  const markSelected = (selectedRow) => {
    for (const row of rows) {
      row.ariaPressed = row === selectedRow;
      row.tabIndex = row === (selectedRow ?? rows[0]) ? 0 : -1;
    }
    selectedRow?.scrollIntoView({ block: "nearest" });
  };
  rows.forEach((row, index) => {
    row.onclick = () => {
      markSelected(row);
      setTriggerValue("select", Number(row.dataset.segment));
    };
    row.onkeydown = (event) => {
      if (event.key === "Enter" || event.key === " ") row.click();
      else if (event.key in KEY_STEPS) rows[index + KEY_STEPS[event.key]]?.focus();
      else return;
      event.preventDefault();
    };
  });
  markSelected(rows.find((row) => Number(row.dataset.segment) === data.selectedId));
}
