// The two tables that can replace the tree: the candidates evaluated so far, and the node's rows.
import { createButton, createElement } from "../dom.js";
import { formatKey } from "./keys.js";
import { createMarker } from "./markers.js";

export class CandidatesPane {
  constructor(parentElement, player) {
    this.player = player;
    this.scroller = createElement(parentElement, "div", { className: "pane-table candidates", tabIndex: 0 });
    this.caption = createElement(parentElement, "p", { className: "pane-caption" });
  }

  getKey({ frame, node }) {
    return node.hasSearch ? formatKey("candidates", frame.nodeId) : null;
  }

  update(context) {
    const { frame, node, view, isHidden } = context;
    const resource = isHidden ? undefined : this.player.getResource(this.getKey(context));
    if (resource !== this.resource) {
      Object.assign(this, { resource, rows: [], view: null });
      this.body = createTable(this.scroller, resource?.columns ?? []);
    }
    const message = isHidden ? "The gains are hidden until you have guessed." : "This node was not searched.";
    this.caption.textContent = resource?.caption ?? (isHidden || !node.hasSearch ? message : "");
    if (!resource || view === this.view) return;
    this.view = view;
    // Only the rows that this step adds or removes are touched, because a node can list thousands.
    const visibleCount = resource.rows.findLastIndex((row) => row.revealedAt <= frame.evaluatedCount) + 1;
    for (const row of this.rows.splice(visibleCount)) row.remove();
    for (const { cells } of resource.rows.slice(this.rows.length, visibleCount))
      this.rows.push(createRow(this.body, cells));
    for (const [index, row] of this.rows.entries()) {
      const [question] = resource.rows[index].cells;
      row.classList.toggle("best", question === frame.bestQuestion);
      row.classList.toggle("current", question === view.split?.question);
    }
    const currentRow = this.body.querySelector(".current");
    if (currentRow) this.scroller.scrollTop = currentRow.offsetTop - this.scroller.clientHeight / 2;
  }
}

export class RowsPane {
  pageIndex = 0;

  constructor(parentElement, player) {
    this.player = player;
    this.scroller = createElement(parentElement, "div", { className: "pane-table", tabIndex: 0 });
    const pager = createElement(parentElement, "div", { className: "pane-controls" });
    this.previousButton = createButton(pager, "‹", () => this.openPage(this.pageIndex - 1), {
      ariaLabel: "Earlier rows",
    });
    this.pageInput = createElement(pager, "input", {
      type: "number",
      min: 1,
      ariaLabel: "Page",
      onchange: () => this.openPage(Math.floor(this.pageInput.valueAsNumber || 1) - 1),
    });
    this.nextButton = createButton(pager, "›", () => this.openPage(this.pageIndex + 1), { ariaLabel: "Later rows" });
    this.caption = createElement(pager, "p", { className: "pane-caption" });
  }

  openPage(pageIndex) {
    this.pageIndex = Math.max(Math.min(pageIndex, (this.resource?.pageCount ?? 1) - 1), 0);
    this.player.render();
  }

  getKey({ frame, view }) {
    return formatKey("rows", frame.nodeId, view.split?.spec ?? null, frame.nodeId === this.nodeId ? this.pageIndex : 0);
  }

  update(context) {
    if (context.frame.nodeId !== this.nodeId) Object.assign(this, { nodeId: context.frame.nodeId, pageIndex: 0 });
    const resource = this.player.getResource(this.getKey(context));
    this.scroller.classList.toggle("stale", !resource);
    if (!resource || resource === this.resource) return;
    this.resource = resource;
    const { columns, rows, branches, classes, pageIndex, pageCount } = resource;
    const body = createTable(this.scroller, columns);
    for (const [index, cells] of rows.entries()) {
      if (branches[index] && branches[index] !== branches[index - 1]) {
        createElement(createElement(body, "tr"), "th", { colSpan: columns.length, textContent: branches[index] });
      }
      const targetCell = createRow(body, cells).cells[1];
      const { styles, colorScale } = context.node.dots;
      if (!colorScale) targetCell.prepend(createMarker(null, styles[classes[index]]), " ");
    }
    this.scroller.scrollTop = 0;
    this.caption.textContent = resource.caption;
    Object.assign(this.pageInput, { value: pageIndex + 1, max: pageCount });
    this.previousButton.disabled = pageIndex === 0;
    this.nextButton.disabled = pageIndex === pageCount - 1;
  }
}

// Replaces the content of `scroller`, and returns the table's body.
function createTable(scroller, columns) {
  const table = createElement(null, "table");
  const header = createElement(createElement(table, "thead"), "tr");
  for (const textContent of columns) createElement(header, "th", { textContent });
  scroller.replaceChildren(table);
  return createElement(table, "tbody");
}

function createRow(body, cells) {
  const row = createElement(body, "tr");
  for (const textContent of cells) createElement(row, "td", { textContent });
  return row;
}
