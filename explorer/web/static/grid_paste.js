// Takes over a paste that the editor's grid would truncate, or that fills an empty table. Emits `paste`.
import { createElement } from "./dom.js";

// The grid's columns start with the selection markers and the row labels.
const LEADING_COLUMN_COUNT = 2;

export default function registerGrid({ parentElement, data, setTriggerValue }) {
  const element =
    parentElement.querySelector(".grid-paste") ?? createElement(parentElement, "span", { className: "grid-paste" });
  element.grid = { ...data, emit: setTriggerValue };
  // The listener outlives the component, so that it runs before that of any grid that is mounted later.
  if (!window.treeExplorerHasPasteListener) {
    window.treeExplorerHasPasteListener = true;
    window.addEventListener("paste", handlePaste, true);
  }
}

function handlePaste(event) {
  const focusedElement = document.activeElement;
  const grid = [...document.querySelectorAll(".grid-paste")]
    .map((element) => element.grid)
    .find(({ containerClass }) => focusedElement.closest(`.${containerClass} canvas`));
  const text = event.clipboardData.getData("text/plain");
  if (!grid || !text) return;
  const lines = text
    .replace(/\r?\n$/, "")
    .replace(/(^|\t)"(?:[^"]|"")*"/gm, "$1")
    .split("\n");
  const width = lines.reduce((maximum, line) => Math.max(maximum, line.split("\t").length), 0);
  const selectedCell = focusedElement.closest("canvas").querySelector("td[aria-selected=true]");
  const [column, row] = selectedCell?.id.match(/\d+/g).map(Number) ?? [LEADING_COLUMN_COUNT, 0];
  const columnIndex = column - LEADING_COLUMN_COUNT;
  const capacity = columnIndex < 0 ? 0 : grid.columnCount - columnIndex;
  const isBlockAtOrigin = row === 0 && columnIndex <= 0 && width > 1 && lines.length > 1;
  const fillsTable = grid.isEmpty && (isBlockAtOrigin || width > grid.columnCount);
  if (!fillsTable && width <= capacity) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  grid.emit("paste", { fillsTable, width, capacity, text: fillsTable ? text : "" });
}
