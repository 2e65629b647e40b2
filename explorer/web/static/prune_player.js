// The stage of the Prune page: the shrinking tree, the arithmetic of one decision, and the error curve.
import { Chart } from "./chart.js";
import { createElement } from "./dom.js";
import { FormulaPanel } from "./formulas.js";
import { createPlayerComponent } from "./player/component.js";
import { TreeViewer } from "./tree_viewer.js";

const READABLE_SCALE = 0.9;

class PruneStage {
  constructor(element, player) {
    this.player = player;
    this.element = element;
    element.classList.add("prune-stage");
    const createPanel = (name) => createElement(element, "div", { className: `prune-${name}` });
    this.treeViewer = new TreeViewer(createPanel("tree"));
    this.formulaPanel = new FormulaPanel(createPanel("formulas"));
    this.chart = new Chart(createPanel("chart"));
  }

  render({ treeKey, treeState, chartKey, cursorTrace, formulaTitle, formulas }) {
    const { player } = this;
    this.element.classList.toggle("has-formulas", formulas.length > 0);
    const tree = { ...player.getResource(treeKey), ...treeState, height: "100%", readableScale: READABLE_SCALE };
    this.treeViewer.update(tree, () => {});
    this.formulaPanel.update(formulaTitle, formulas);
    const { data, layout } = player.getResource(chartKey);
    const figure = { data: [...data, cursorTrace], layout };
    this.chart.update({ figure, fileName: "pruning", height: "100%", clickable: true }, (_event, stepNumber) =>
      player.seek(stepNumber),
    );
  }

  dispose() {
    this.treeViewer.disposeIfDetached();
    this.chart.disposeIfDetached();
  }
}

export default createPlayerComponent(PruneStage);
