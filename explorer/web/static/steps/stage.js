// The stage of the split search. It selects one view, which every panel then shows: the frame of the current step,
// that frame with its gains hidden for a guess, or a split that the user is trying.
import { clamp, createButton, createElement, shrinkToFit } from "../dom.js";
import { FormulaPanel } from "../formulas.js";
import { DotsPanel } from "./dots_panel.js";
import { FeaturePanel } from "./feature_panel.js";
import { GainPanel } from "./gain_panel.js";
import { GuessMode } from "./guess_mode.js";
import { formatKey } from "./keys.js";
import { SidePanel } from "./side_panel.js";

export class SplitStage {
  // {key, featureIndex}, and for a drag, the `position` on the feature's axis and a `nudge` in stops from there.
  trial = null;

  constructor(element, player) {
    Object.assign(this, { element, player });
    element.classList.add("split-stage");
    if (player.isOnline) this.granularitySelect = createGranularitySelect(player);
    this.dots = new DotsPanel(element, () => player.render());
    const charts = createElement(element, "div", { className: "stage-charts" });
    this.gains = new GainPanel(charts, (spec) => this.trySplit(spec));
    this.feature = new FeaturePanel(charts, {
      onDrag: (position) => this.dragThreshold(position, 0),
      onNudge: (direction) => this.dragThreshold(this.view.split.thresholdPosition, direction),
      onApproach: () => this.prepareDrag(),
    });
    this.guess = new GuessMode(element, player);
    this.card = createElement(element, "section", { className: "stage-card", hidden: true });
    this.side = new SidePanel(element, player, this);
    this.practiceButton = createButton(player.footerSlot, "Practice", () => player.sendAction("open_practice"));
    this.formulas = new FormulaPanel(element);
  }

  reset() {
    this.handleSeek();
    this.guess.reset();
    this.side.reset();
  }

  handleSeek() {
    Object.assign(this, { trial: null, trialResult: null, isDragLikely: false });
  }

  get isWaiting() {
    return Boolean(this.guess.getKey(this.player.frame));
  }

  get isEditing() {
    return Boolean(this.trial);
  }

  // A hidden node shows its first step at any cursor, so a later step has not been seen yet, and the cursor stays.
  interceptNext() {
    this.guess.reveal(this.player.frame);
    return this.player.frame.phase !== "start";
  }

  getExtraKeys(frame) {
    const context = { frame, node: this.getNode(frame), view: frame };
    if (frame !== this.player.frame) return [this.guess.getKey(frame), ...this.side.getKeys(context)];
    const keys = [this.guess.getKey(frame), ...this.side.getKeys({ ...context, view: this.view })];
    if (this.dots.inspector.selectedId !== undefined) keys.push(formatKey("dot_rows", frame.nodeId));
    if (this.isDragLikely && this.feature.isDraggable) keys.push(this.getSweepKey());
    if (this.trial)
      keys.push(this.trial.key, context.node.hasFeatureCharts && this.getChartKey(this.trial.featureIndex));
    return keys;
  }

  getNode(frame) {
    return this.player.getResource(formatKey("node", frame.nodeId));
  }

  getChartKey(featureIndex) {
    return formatKey("feature", this.frame.nodeId, featureIndex);
  }

  getSweepKey() {
    return this.view.split ? formatKey("sweep", this.frame.nodeId, this.view.split.featureIndex) : null;
  }

  render(frame) {
    const { player } = this;
    const node = this.getNode(frame);
    const hiddenView = this.guess.render(frame);
    const trialResult = hiddenView ? null : this.findTrialResult();
    const view = hiddenView ?? trialResult?.view ?? frame;
    const gains = hiddenView ? null : (trialResult?.gains ?? frame.gains);
    Object.assign(this, { frame, view });

    this.element.classList.toggle("introduction", Boolean(view.goalLabels));
    this.element.classList.toggle("has-feature-chart", node.hasFeatureCharts);
    this.element.classList.toggle("charts-covered", Boolean(hiddenView || view.card));
    if (this.granularitySelect) this.granularitySelect.value = player.settings.granularity;
    this.practiceButton.hidden = !player.settings.hasPractice || player.isPresenting;
    this.renderCard(view.card);
    this.dots.update(node, view);
    this.dots.inspector.render(player.getResource(formatKey("dot_rows", frame.nodeId)), view.split?.featureIndex);
    this.formulas.update(view.formulaTitle, view.formulas);
    this.side.update({ frame, node, view, isHidden: Boolean(hiddenView), hideUnbuilt: this.guess.isEnabled });
    if (gains) this.gains.update(gains, view.ownBar, player.isOnline && node.canTrySplits);
    if (gains && node.hasFeatureCharts) {
      const chartKey = trialResult ? this.getChartKey(view.split.featureIndex) : frame.chartKey;
      const isDraggable = node.canTrySplits && player.canLoadResource(this.getSweepKey());
      this.feature.update(player.getResource(chartKey), view.split, {
        isCurvePartial: view.isCurvePartial,
        isDraggable,
      });
    }
    return this.buildNarration(frame, view, Boolean(hiddenView), Boolean(trialResult));
  }

  buildNarration(frame, view, isHidden, isTrial) {
    const { caption = frame.caption, sentence, notes } = view;
    if (isHidden) return { caption, sentence, notes, buttons: [] };
    if (!isTrial) return { sentence: this.guess.addVerdict(sentence) };
    const buttons = [{ label: "Discard", onClick: () => this.player.seek(this.player.stepNumber) }];
    if (view.isNew && this.player.isOnline && this.side.name !== "my_split") {
      buttons.unshift({ label: "Keep it", isPrimary: true, onClick: () => this.keepSplit(this.view.split.spec) });
    }
    return { sentence, notes, buttons };
  }

  renderCard(card) {
    this.card.hidden = !card;
    if (!card || card === this.cardContent) return;
    this.cardContent = card;
    this.card.replaceChildren();
    createElement(this.card, "strong", { textContent: card.title });
    const list = createElement(this.card, card.is_numbered ? "ol" : "ul");
    for (const textContent of card.lines) createElement(list, "li", { textContent });
    requestAnimationFrame(() => shrinkToFit(this.card, 0.7));
  }

  // The previous result stays on screen while the next one loads, and when a typed threshold is invalid.
  findTrialResult() {
    const { trial } = this;
    const resource = this.player.getResource(trial?.key);
    if (resource?.trials.length) {
      const { trials, gains } = resource;
      const distances = trials.map(({ split }) => Math.abs(split.thresholdPosition - (trial.position ?? 0)));
      const index = clamp(distances.indexOf(Math.min(...distances)) + (trial.nudge ?? 0), 0, trials.length - 1);
      this.trialResult = { view: trials[index], gains };
    }
    return this.trialResult;
  }

  // `onCreate` receives the trial before it is rendered.
  trySplit(spec, onCreate) {
    this.trial = { key: formatKey("trial", this.frame.nodeId, spec), featureIndex: spec.feature };
    onCreate?.(this.trial);
    this.player.render();
  }

  prepareDrag() {
    if (this.isDragLikely) return;
    this.isDragLikely = true;
    this.player.render();
  }

  dragThreshold(position, nudge) {
    this.trial = { key: this.getSweepKey(), featureIndex: this.view.split.featureIndex, position, nudge };
    this.player.render();
  }

  // A null `spec` makes the node a leaf.
  keepSplit(spec) {
    this.player.sendAction("force_split", { nodeId: this.frame.nodeId, spec });
  }

  dispose() {
    this.side.tree.dispose();
    for (const chart of this.element.querySelectorAll(".chart")) chart.controller.disposeIfDetached();
  }
}

function createGranularitySelect(player) {
  const select = createElement(player.toolbarSlot, "select", {
    ariaLabel: "Move",
    onchange: () => player.sendAction("set_granularity", select.value),
  });
  select.append(...player.settings.granularities.map((value) => new Option(`By ${value}`, value)));
  return select;
}
