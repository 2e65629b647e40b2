// The growing tree, and the panes that the user can open in its place.
import { createButton, createElement } from "../dom.js";
import { CurvesPane, RegionsPane } from "./chart_panes.js";
import { SplitForm } from "./split_form.js";
import { CandidatesPane, RowsPane } from "./table_panes.js";
import { TreePanel } from "./tree_panel.js";

// The names are those of `Pane` in explorer/ui/views/steps/page.py. A tall pane also covers the formulas.
const PANES = {
  my_split: { label: "My split", PaneClass: SplitForm, needsServer: true },
  candidates: { label: "Candidates", PaneClass: CandidatesPane, isTall: true },
  rows: { label: "Rows", PaneClass: RowsPane, isTall: true, needsServer: true },
  regions: { label: "Regions", PaneClass: RegionsPane, isTall: true },
  curves: { label: "Curves", PaneClass: CurvesPane, isTall: true },
};

export class SidePanel {
  panes = new Map();
  buttons = new Map();

  constructor(parentElement, player, stage) {
    Object.assign(this, { player, stage });
    this.treeElement = createElement(parentElement, "section", { className: "tree-panel" });
    this.tree = new TreePanel(this.treeElement, player);
    this.drawer = createElement(parentElement, "section", { className: "drawer", hidden: true });
    const header = createElement(this.drawer, "header");
    this.title = createElement(header, "strong");
    createButton(header, "×", () => this.openPane(null), { ariaLabel: "Close", title: "Back to the tree" });
    for (const [name, { label }] of Object.entries(PANES)) {
      this.buttons.set(
        name,
        createButton(player.footerSlot, label, () => this.openPane(name === this.name ? null : name)),
      );
    }
  }

  reset() {
    this.name = Object.hasOwn(PANES, this.player.settings.pane) ? this.player.settings.pane : null;
    for (const { pane } of this.panes.values()) pane.reset?.();
  }

  openPane(name) {
    if (name === null) this.buttons.get(this.name)?.focus({ preventScroll: true });
    this.name = name;
    this.player.sendAction("select_pane", name ?? "tree");
    this.player.render();
  }

  // A pane is created when it is first opened.
  get pane() {
    if (this.name && !this.panes.has(this.name)) {
      const element = createElement(this.drawer, "div", { className: "pane" });
      this.panes.set(this.name, { element, pane: new PANES[this.name].PaneClass(element, this.player, this.stage) });
    }
    return this.panes.get(this.name)?.pane;
  }

  getKeys(context) {
    return [this.pane?.getKey(context), this.pane?.getSecondaryKey?.(context)];
  }

  update(context) {
    const isAvailable = (name) =>
      context.node.panes.includes(name) && (this.player.isOnline || !PANES[name].needsServer);
    if (this.name && !isAvailable(this.name)) this.name = null;
    for (const [name, button] of this.buttons) {
      Object.assign(button, { hidden: !isAvailable(name), ariaPressed: name === this.name });
    }
    const { pane, name } = this;
    this.drawer.hidden = !pane;
    this.treeElement.classList.toggle("covered", Boolean(pane));
    this.stage.element.classList.toggle("has-tall-drawer", Boolean(PANES[name]?.isTall));
    for (const [otherName, { element }] of this.panes) element.hidden = otherName !== name;
    if (!pane) return this.tree.update(context);
    this.title.textContent = PANES[name].label;
    pane.update(context);
  }
}
