// Draws a node's rows as dots: mixed in the node, or separated into the branches of the current split.
import { createElement, createSvgElement } from "../dom.js";
import { DotInspector } from "./dot_inspector.js";
import { DotLayer } from "./dot_layer.js";
import { findPitch, layoutGoal, layoutNode, layoutSplit, packDots } from "./dots_layout.js";
import { createMarkedText } from "./markers.js";

const RADIUS_PER_PITCH = 0.39;
const MAX_GOAL_BOX_COUNT = 4;
const REGRESSION_GOAL_BOX_COUNT = 3;
// A narrower box has the short form of its summary.
const MIN_WIDE_BOX_EM = 7;

export class DotsPanel {
  constructor(parentElement, onInspect) {
    const element = createElement(parentElement, "section", { className: "dots-panel" });
    this.legend = createElement(element, "div", { className: "dots-legend" });
    this.canvas = createElement(element, "div", { className: "dots-canvas" });
    const svg = createSvgElement(this.canvas, "svg", { "aria-hidden": true });
    this.outlines = createSvgElement(svg, "g");
    this.staticLayer = new DotLayer(svg, "static-dots");
    this.layer = new DotLayer(svg, "dots");
    this.labels = createElement(this.canvas, "div", { className: "dots-labels" });
    this.inspector = new DotInspector(this.canvas, svg, this.layer, onInspect);
    new ResizeObserver(() => this.handleResize()).observe(this.canvas);
  }

  handleResize() {
    if (this.view && this.canvas.clientWidth) this.draw({ animate: false, measure: true });
  }

  update(node, view) {
    if (node === this.node && view === this.view) return;
    // The introduction has a taller panel, which must be measured before the dots get their targets.
    const measure = !this.size || view.goalLabels !== this.view.goalLabels;
    if (node !== this.node) this.drawLegend(node);
    Object.assign(this, { node, view });
    this.draw({ animate: true, measure });
  }

  draw({ animate, measure }) {
    if (measure) {
      const { clientWidth: width, clientHeight: height } = this.canvas;
      const em = parseFloat(getComputedStyle(this.canvas).fontSize);
      if (!animate && this.size?.width === width && this.size.height === height && this.size.em === em) return;
      this.size = { width, height, em };
      this.staticContent = null;
    }
    if (!this.size.width) return;
    this.outlines.replaceChildren();
    this.labels.replaceChildren();
    const { split, goalLabels } = this.view;
    const targets = split ? this.drawSplit(split) : goalLabels ? this.drawGoal(goalLabels) : this.drawNode();
    this.layer.update(targets, { animate });
  }

  drawLegend({ dots, summary }) {
    this.legend.replaceChildren();
    if (dots.colorScale) {
      const { label, colors, low, high } = dots.colorScale;
      createElement(this.legend, "span", { textContent: `${label}  ${low}`, className: "scale-label" });
      createElement(this.legend, "span", {
        className: "color-scale",
      }).style.background = `linear-gradient(to right, ${colors})`;
      createElement(this.legend, "span", { textContent: high });
    }
    for (const [group, count] of summary.counts) {
      createMarkedText(this.legend, dots.styles[group], dots.styles[group].label, count).title =
        dots.styles[group].label;
    }
    if (!dots.colorScale) createElement(this.legend, "span", { textContent: summary.countsSuffix });
  }

  drawNode() {
    const { leafLabel } = this.view;
    const box = layoutNode(this.size);
    this.drawBox(box, leafLabel ? "chosen" : "");
    if (leafLabel) this.addLabel("branch-label", leafLabel, { ...box, y: 0 });
    this.drawNodeText(box);
    this.drawStaticDots("none", () => []);
    return this.createTargets([box], [{ dots: leafLabel ? this.sortedDots : this.mixedDots, scales: undefined }]);
  }

  drawGoal([nodeLabel, goalLabel]) {
    const { dots, summary } = this.node;
    const groups = this.listGoalGroups();
    const sizes = groups.map((group) => group.length);
    const { node, goalArea, goals } = layoutGoal(this.size, sizes);
    const pitch = findPitch([node, ...goals], [dots.ids.length, ...sizes], this.size.em);
    this.drawBox(node, "");
    for (const box of goals) this.drawBox(box, "tried");
    this.addLabel("goal-label", nodeLabel, { ...node, y: 0.5 * this.size.em });
    this.addLabel("goal-label", goalLabel, { ...goalArea, y: 0.5 * this.size.em });
    const bottom = node.y + node.height + 4;
    this.addLabel("dots-caption centered", dots.caption || summary.size, {
      x: 0,
      y: bottom,
      width: this.size.width,
    });
    const [x, y, length] = [node.width + 10, node.y + node.height / 2, goalArea.x - node.width - 20];
    createSvgElement(this.outlines, "path", { class: "goal-arrow", d: `M${x} ${y}h${length}m-9 -8l9 8l-9 8` });
    const goalBranches = groups.map((group) => ({ dots: group }));
    this.drawStaticDots("goal", () => this.createTargets(goals, goalBranches, pitch));
    return this.createTargets([node], [{ dots: this.mixedDots }], pitch);
  }

  listGoalGroups() {
    const { sortedDots } = this;
    const { groups, colorScale } = this.node.dots;
    const byGroup = [...Map.groupBy(sortedDots, (index) => groups[index]).values()];
    if (!colorScale) return byGroup.length <= MAX_GOAL_BOX_COUNT ? byGroup : [sortedDots];
    const getPart = (_, position) => Math.floor((position * REGRESSION_GOAL_BOX_COUNT) / sortedDots.length);
    return [...Map.groupBy(sortedDots, getPart).values()];
  }

  drawSplit({ question, branches, isChosen }) {
    const { width, em } = this.size;
    const sizes = branches.map((branch) => branch.dots.length);
    const layout = layoutSplit(this.size, sizes);
    const state = isChosen ? "chosen" : "tried";
    this.drawBox(layout.node, "");
    this.drawNodeText(layout.node);
    for (const [index, box] of layout.branches.entries()) {
      const [x, y] = [box.x + box.width / 2, layout.questionY];
      const middleY = (y + layout.labelY) / 2 + 0.4 * em;
      const path = `M${width / 2} ${layout.node.height}V${y}C${width / 2} ${middleY + 4} ${x} ${middleY - 6} ${x} ${layout.labelY}`;
      createSvgElement(this.outlines, "path", { class: `dots-edge ${state}`, d: path });
      this.drawBox(box, state);
      this.addLabel("branch-label", branches[index].label, { ...box, y: layout.labelY });
      this.drawBranchSummary(branches[index], box);
    }
    const questionRow = this.addLabel("question-row", "", { x: 0, y: layout.questionY - 0.75 * em, width });
    createElement(questionRow, "span", { className: `question ${state}`, textContent: question, title: question });

    this.drawStaticDots("node", () => this.createTargets([layout.node], [{ dots: this.mixedDots }]));
    // Dots keep one size for all of a node's candidates, unless a branch is too full.
    const maxPitch = Math.sqrt((0.5 * width * layout.branches[0].height) / this.node.dots.ids.length);
    const targets = this.createTargets(layout.branches, branches, findPitch(layout.branches, sizes, em, maxPitch));
    const origins = this.staticLayer.targets;
    return isChosen ? targets.map((target) => ({ ...target, origin: origins[target.index] })) : targets;
  }

  drawNodeText(box) {
    const { dots, summary } = this.node;
    const gap = 0.6 * this.size.em;
    const left = box.x + box.width + gap;
    this.addLabel("dots-caption", dots.caption, { x: 0, y: box.y, width: box.x - gap });
    const text = this.addLabel("node-summary", "", { x: left, y: box.y, width: this.size.width - left });
    for (const textContent of [summary.size, dots.colorScale ? summary.countsSuffix : "", summary.impurity]) {
      if (textContent) createElement(text, "div", { textContent });
    }
  }

  drawBranchSummary(branch, box) {
    const { styles } = this.node.dots;
    const summary = this.addLabel("branch-summary", "", { ...box, y: box.y + box.height + 2 });
    summary.title = `${branch.label}: ${branch.description}`;
    const countsLength = branch.counts.reduce((sum, [, count]) => sum + 2.8 + count.length, branch.countsSuffix.length);
    const isWide = box.width >= MIN_WIDE_BOX_EM * this.size.em;
    const countsRow = createElement(summary, "div");
    if (0.55 * countsLength * this.size.em > box.width || !countsLength) {
      countsRow.textContent = isWide ? branch.size : branch.shortSize;
    } else {
      for (const [group, count] of branch.counts) createMarkedText(countsRow, styles[group], count);
      const hasRoomForSize = !branch.counts.length && box.width > 1.7 * MIN_WIDE_BOX_EM * this.size.em;
      countsRow.append(hasRoomForSize ? `${branch.size}, ${branch.countsSuffix}` : branch.countsSuffix);
    }
    createElement(summary, "div", { textContent: isWide ? branch.impurity : branch.shortImpurity });
  }

  drawBox(box, state) {
    createSvgElement(this.outlines, "rect", { ...box, rx: 8, class: `dots-box ${state}` });
  }

  drawStaticDots(name, listTargets) {
    if (this.staticContent?.name === name && this.staticContent.node === this.node) return;
    this.staticContent = { name, node: this.node };
    this.staticLayer.update(listTargets(), { animate: false });
  }

  addLabel(className, text, { x, y, width }) {
    const label = createElement(this.labels, "div", { className, textContent: text, title: text });
    label.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px`;
    return label;
  }

  // A row that is divided among several branches has one dot in each, and its later dots get new ids.
  createTargets(boxes, branches, pitch) {
    const { ids, groups, styles, scales } = this.node.dots;
    const sizes = branches.map((branch) => branch.dots.length);
    pitch ??= findPitch(boxes, sizes, this.size.em);
    const seenIndices = new Set();
    return branches.flatMap((branch, branchIndex) =>
      packDots(boxes[branchIndex], sizes[branchIndex], pitch).map((center, position) => {
        const index = branch.dots[position];
        const id = seenIndices.has(index) ? `${ids[index]}/${branchIndex}` : ids[index];
        seenIndices.add(index);
        const scale = branch.scales?.[position] ?? scales?.[index] ?? 1;
        return { ...center, id, index, style: styles[groups[index]], radius: RADIUS_PER_PITCH * pitch * scale };
      }),
    );
  }

  get mixedDots() {
    return [...this.node.dots.ids.keys()];
  }

  get sortedDots() {
    const { groups } = this.node.dots;
    return this.mixedDots.sort((a, b) => groups[a] - groups[b]);
  }
}
