// The growing tree. When a split wins, a few of the node's dots travel down each new branch.
import { createElement, prefersReducedMotion } from "../dom.js";
import { TreeViewer } from "../tree_viewer.js";
import { createMarker } from "./markers.js";

const READABLE_SCALE = 0.9;
// The last step shows as much of the tree as possible.
const FINISHED_READABLE_SCALE = 0.7;
const TRAVELLING_DOT_COUNT = 18;
// The viewer may first pan to the node.
const TRAVEL_DELAY_MS = 280;
const TRAVEL_DURATION_MS = 520;
const TRAVEL_STAGGER_MS = 420;

export class TreePanel {
  constructor(parentElement, player) {
    this.player = player;
    this.element = createElement(parentElement, "div", { className: "panel-body" });
    this.viewer = new TreeViewer(this.element);
    this.overlay = createElement(this.element, "div", { className: "travelling-dots" });
  }

  update({ frame, node, view, hideUnbuilt }) {
    const { diagram, stepNumbers } = this.player.getResource(frame.treeKey);
    const state = {
      currentId: frame.nodeId,
      builtNodeCount: view.builtNodeCount ?? frame.builtNodeCount,
      hideUnbuilt,
      readableScale: this.player.isFinished ? FINISHED_READABLE_SCALE : READABLE_SCALE,
    };
    const fingerprint = JSON.stringify(state);
    if (diagram === this.diagram && fingerprint === this.fingerprint) return;
    Object.assign(this, { diagram, fingerprint });
    const data = { ...diagram, ...state, height: "100%", selectable: true };
    this.viewer.update(data, (_, nodeId) => this.player.seek(stepNumbers[nodeId]));
    clearTimeout(this.travelTimer);
    this.overlay.replaceChildren();
    if (view.split?.isChosen && !prefersReducedMotion()) {
      this.travelTimer = setTimeout(() => this.animateDots(frame.nodeId, node.dots, view.split), TRAVEL_DELAY_MS);
    }
  }

  animateDots(nodeId, { groups, styles }, { branches }) {
    const origin = this.overlay.getBoundingClientRect();
    const locateNode = (id, heightFraction) => {
      const box = this.element.querySelector(`[data-node="${id}"]`)?.getBoundingClientRect();
      return box && `${box.x + box.width / 2 - origin.x}px ${box.y + box.height * heightFraction - origin.y}px`;
    };
    const start = locateNode(nodeId, 0.9);
    const stride = Math.ceil(groups.length / TRAVELLING_DOT_COUNT);
    for (const branch of branches) {
      const end = locateNode(branch.nodeId, 0.3);
      for (const index of start && end ? branch.dots.filter((dotIndex) => dotIndex % stride === 0) : []) {
        const marker = createMarker(this.overlay, styles[groups[index]]);
        const keyframes = { translate: [start, end], opacity: [1, 1, 1, 0] };
        const timing = { duration: TRAVEL_DURATION_MS, delay: (TRAVEL_STAGGER_MS * index) / groups.length };
        marker.animate(keyframes, { ...timing, easing: "ease-in" }).onfinish = () => marker.remove();
      }
    }
  }

  dispose() {
    clearTimeout(this.travelTimer);
    this.viewer.disposeIfDetached();
  }
}
