// The My split form. It shows the current split, and an edit makes the result the current split.
import { createButton, createElement } from "../dom.js";
import { formatKey } from "./keys.js";

export class SplitForm {
  constructor(parentElement, player, stage) {
    Object.assign(this, { player, stage });
    this.form = createElement(parentElement, "form", { className: "split-form" });
    this.form.onsubmit = (event) => event.preventDefault();
    const featureLabel = createElement(this.form, "label");
    createElement(featureLabel, "span", { textContent: "Ask about" });
    this.featureSelect = createElement(featureLabel, "select", {
      ariaLabel: "Ask about",
      onchange: () => this.tryFeature(Number(this.featureSelect.value)),
    });
    this.field = createElement(this.form, "div", { className: "split-field" });
    this.message = createElement(parentElement, "p", { className: "pane-caption", role: "status" });
    const buttons = createElement(parentElement, "div", { className: "pane-controls" });
    // The form is read at the click, so a threshold that was just typed is the one that is kept.
    this.keepButton = createButton(buttons, "Keep it", () => stage.keepSplit(this.readSpec()), {
      className: "primary",
    });
    this.leafButton = createButton(buttons, "Make a leaf", () => stage.keepSplit(null));
    this.greedyButton = createButton(buttons, "Back to greedy", () => player.sendAction("remove_forced_splits"));
  }

  tryFeature(featureIndex) {
    this.stage.trySplit({ feature: featureIndex });
  }

  getKey({ frame }) {
    return formatKey("form", frame.nodeId);
  }

  getInputKey(context) {
    const features = this.player.getResource(this.getKey(context))?.features ?? [];
    const currentIndex = this.stage.trial?.featureIndex ?? context.view.split?.featureIndex;
    const feature = features.find(({ index }) => index === currentIndex) ?? features[0];
    return feature && { featureIndex: feature.index, key: formatKey("input", context.frame.nodeId, feature.index) };
  }

  getSecondaryKey(context) {
    return this.getInputKey(context)?.key;
  }

  update(context) {
    const { node, view, isHidden } = context;
    const form = this.player.getResource(this.getKey(context));
    const { featureIndex, key } = this.getInputKey(context) ?? {};
    const input = this.player.getResource(key);
    if (form && form !== this.formResource) {
      this.formResource = form;
      this.featureSelect.replaceChildren(...form.features.map(({ index, name }) => new Option(name, index)));
    }
    if (form) this.featureSelect.value = featureIndex;
    if (input !== this.input) this.createField(input);
    const split = view.split?.featureIndex === featureIndex ? view.split : null;
    if (input && split !== this.split && !this.isEdited) this.writeField(split);
    const trialMessage = this.player.getResource(this.stage.trial?.key)?.message;
    this.message.textContent = isHidden
      ? "The gains are hidden until you have guessed."
      : form?.message || trialMessage;
    this.form.hidden = isHidden || Boolean(form?.message);
    this.keepButton.disabled = this.form.hidden || !input || Boolean(trialMessage);
    this.leafButton.disabled = node.isLeaf;
    this.greedyButton.disabled = !this.player.settings.hasForcedSplits;
  }

  // While the current trial came from the field, the field is not overwritten with its result.
  get isEdited() {
    return Boolean(this.stage.trial) && this.stage.trial === this.ownTrial;
  }

  createField(input) {
    Object.assign(this, { input, split: undefined });
    this.field.replaceChildren();
    if (!input) return;
    const handleEdit = () => this.stage.trySplit(this.readSpec(), (trial) => Object.assign(this, { ownTrial: trial }));
    const label = createElement(this.field, input.type === "subset" ? "div" : "label");
    createElement(label, "span", { textContent: input.label });
    const properties = { ariaLabel: input.label, oninput: handleEdit };
    if (input.type === "threshold") {
      this.control = createElement(label, "input", { ...properties, type: "text" });
    } else if (input.type === "candidate") {
      this.control = createElement(label, "select", properties);
      this.control.append(...input.options.map(({ index, name }) => new Option(name, index)));
    } else {
      this.control = createElement(label, "div", { ...properties, role: "group", className: "subset-options" });
      for (const value of input.options) {
        const option = createElement(this.control, "label", { className: "toggle" });
        createElement(option, "input", { type: "checkbox", value });
        option.append(value);
      }
    }
  }

  // A null `split` selects the feature's best candidate.
  writeField(split) {
    this.split = split;
    const { type, value, options } = this.input;
    if (type === "threshold") {
      this.control.value = split ? split.valueText : value;
    } else if (type === "candidate") {
      const findOption = (question) => options.find(({ name }) => name === question);
      this.control.value = (findOption(split?.question) ?? findOption(value) ?? options[0]).index;
    } else {
      for (const checkbox of this.control.querySelectorAll("input")) {
        checkbox.checked = (split?.categories ?? value).includes(checkbox.value);
      }
    }
  }

  readSpec() {
    const feature = Number(this.featureSelect.value);
    if (this.input.type === "threshold") return { feature, text: this.control.value };
    if (this.input.type === "candidate") return { feature, candidate: Number(this.control.value) };
    return { feature, categories: [...this.control.querySelectorAll(":checked")].map(({ value }) => value) };
  }
}
