// Guess first: hides a node's gains until the user picks a feature or presses Next.
import { createButton, createElement } from "../dom.js";
import { readStoredValue, writeStoredValue } from "../player/tab_storage.js";
import { createToggle } from "../player/toolbar.js";
import { formatKey } from "./keys.js";

const MAX_FULL_SIZE_BUTTON_COUNT = 12;
// Shown until the node's own hidden frame has arrived.
const LOADING_VIEW = { sentence: "", notes: [], split: null, formulaTitle: "", formulas: [], gains: null, card: null };

export class GuessMode {
  isEnabled = Boolean(readStoredValue("guessing"));
  revealedOrder = -1;

  constructor(parentElement, player) {
    this.player = player;
    this.element = createElement(parentElement, "section", { className: "guess-panel", hidden: true });
    createToggle(player.toolbarSlot, "Guess first", (isChecked) => this.setEnabled(isChecked)).checked = this.isEnabled;
  }

  reset() {
    this.revealedOrder = -1;
    this.verdict = null;
  }

  setEnabled(isEnabled) {
    this.isEnabled = isEnabled;
    writeStoredValue("guessing", isEnabled);
    this.reset();
    const node = this.getNode(this.player.frame);
    if (!isEnabled || !node) return this.player.render();
    this.revealedOrder = node.expansionOrder - 1;
    this.player.seek(node.firstStep);
  }

  getNode(frame) {
    return frame && this.player.getResource(formatKey("node", frame.nodeId));
  }

  // Returns the key of the resource that `frame` needs while it is hidden, or null if it is not hidden.
  getKey(frame) {
    const node = this.isEnabled && this.getNode(frame);
    const key = node?.hasSearch && node.expansionOrder > this.revealedOrder ? formatKey("guess", frame.nodeId) : null;
    return this.player.canLoadResource(key) ? key : null;
  }

  reveal(frame) {
    this.revealedOrder = this.getNode(frame).expansionOrder;
  }

  // Returns the view that replaces `frame`, or null if the frame is not hidden.
  render(frame) {
    const key = this.getKey(frame);
    const resource = this.player.getResource(key);
    this.element.hidden = !key;
    if (resource !== this.resource) {
      this.resource = resource;
      const buttons = resource?.options.map((option) => createButton(null, option.name, () => this.submit(option)));
      this.element.replaceChildren(...(buttons ?? []));
      this.element.classList.toggle("crowded", buttons?.length > MAX_FULL_SIZE_BUTTON_COUNT);
    }
    if (!key) return null;
    return resource?.frame ?? { ...LOADING_VIEW, caption: "", builtNodeCount: this.getNode(frame).expansionOrder };
  }

  submit({ verdict }) {
    const { decisionStep } = this.resource;
    this.revealedOrder = this.getNode(this.resource.frame).expansionOrder;
    this.verdict = { stepNumber: decisionStep, text: verdict };
    this.player.seek(decisionStep);
  }

  addVerdict(sentence) {
    return this.verdict?.stepNumber === this.player.stepNumber ? `${this.verdict.text} ${sentence}` : sentence;
  }
}
