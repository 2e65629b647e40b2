// Steps through the frames of a lesson (see explorer/web/lesson.py) and passes each to a stage.
//
// A stage is constructed with its element and the player, and has `render(frame)`, which may return a `caption`,
// `sentence`, `notes` or `buttons` to show in place of the frame's. It may also have:
//   reset()               a new lesson has started
//   handleSeek()          the user has moved the cursor
//   getExtraKeys(frame)   the resources to load on demand for `frame`
//   isWaiting             whether it awaits the user, which suspends autoplay
//   isEditing             whether the user has changed what it shows, which also suspends autoplay
//   interceptNext()       handles Next while it is waiting, and returns whether the cursor stays
//   dispose()
import { clamp, createButton, createElement, shrinkToFit } from "../dom.js";
import { Connection } from "./connection.js";
import { FrameStore } from "./frame_store.js";
import { handleShortcut } from "./keyboard.js";
import { readStoredValue, writeStoredValue } from "./tab_storage.js";
import { Toolbar } from "./toolbar.js";

const AUTOPLAY_INTERVAL_MS = 1800;
const RESOURCE_LOOKAHEAD_COUNT = 12;
const MAX_REQUESTED_RESOURCES = 2;
const MIN_HEADLINE_SCALE = 0.6;
const MIN_NOTES_SCALE = 0.75;

export class Player {
  isPlaying = false;
  isPresenting = Boolean(readStoredValue("presenting"));
  abortController = new AbortController();

  constructor(parentElement, StageClass) {
    this.StageClass = StageClass;
    this.element = createElement(parentElement, "div", { className: "player", controller: this });
    this.toolbar = new Toolbar(this.element, this);
    this.toolbarSlot = this.toolbar.slot;
    const narration = createElement(this.element, "div", { className: "narration" });
    this.narrationText = createElement(narration, "div", { className: "narration-text", ariaLive: "polite" });
    this.caption = createElement(this.narrationText, "p", { className: "caption" });
    this.headlineBox = createElement(this.narrationText, "div", { className: "headline-box" });
    this.headline = createElement(this.headlineBox, "p", { className: "headline" });
    this.buttons = createElement(narration, "div", { className: "narration-buttons" });
    this.stageElement = createElement(this.element, "div", { className: "stage" });
    const footer = createElement(this.element, "div", { className: "player-footer" });
    this.notes = createElement(footer, "ul", { className: "player-notes" });
    this.footerSlot = createElement(footer, "div", { className: "footer-slot" });

    const options = { capture: true, signal: this.abortController.signal };
    window.addEventListener("keydown", (event) => handleShortcut(event, this), options);
    for (const type of ["pointerdown", "focusin"]) {
      window.addEventListener(type, (event) => this.handlePageEvent(event), options);
    }
    new ResizeObserver(() => this.fitText()).observe(narration);
  }

  // `send` passes a request to the server. It is undefined offline, where `data` holds the whole lesson.
  update(data, send) {
    this.isOnline = Boolean(send);
    this.settings = data.settings;
    this.element.style.setProperty("--player-height", data.height);
    this.stage ??= new this.StageClass(this.stageElement, this);
    if (data.lessonKey !== this.lessonKey) this.startLesson(data);
    this.store.addPage(data);
    const isServerCursorCurrent = this.connection?.handleResponse(data.requestId, send);
    if (isServerCursorCurrent && data.stepNumber !== this.stepNumber) {
      this.stepNumber = data.stepNumber;
      this.stage.handleSeek?.();
    }
    this.store.evictDistantFrames(this.stepNumber);
    this.render();
  }

  startLesson({ lessonKey, stepNumber, stepCount }) {
    Object.assign(this, { lessonKey, stepNumber, stepCount, store: new FrameStore(stepCount) });
    this.connection?.dispose();
    this.connection = this.isOnline ? new Connection(lessonKey, () => this.listNeeds()) : null;
    const storedStep = this.connection?.takeStoredStep();
    if (storedStep) {
      this.stepNumber = storedStep;
      this.connection.reportStep(storedStep);
    }
    this.stage.reset?.();
  }

  get frame() {
    return this.store.frames.get(this.stepNumber);
  }

  get isFinished() {
    return this.stepNumber === this.stepCount && !this.stage.isWaiting;
  }

  getResource(key) {
    return this.store.resources.get(key);
  }

  canLoadResource(key) {
    return Boolean(key) && (this.isOnline || this.store.resources.has(key));
  }

  sendAction(name, value = null) {
    this.connection?.sendAction(name, value);
    this.updateBusyState();
  }

  seek(stepNumber) {
    const previousStepNumber = this.stepNumber;
    this.stepNumber = clamp(stepNumber, 1, this.stepCount);
    if (this.stepNumber !== previousStepNumber) this.connection?.reportStep(this.stepNumber);
    this.stage.handleSeek?.();
    this.stopAutoplayTimer();
    this.render();
  }

  stepForward() {
    const isCursorHeld = this.stage.isWaiting && this.stage.interceptNext();
    this.seek(isCursorHeld ? this.stepNumber : this.stepNumber + 1);
  }

  stepBackward() {
    this.seek(this.stepNumber - 1);
  }

  togglePlayback() {
    this.isPlaying = !this.isPlaying;
    this.render();
  }

  setPresenting(isPresenting) {
    this.isPresenting = isPresenting;
    writeStoredValue("presenting", isPresenting);
    this.render();
  }

  // Until the current frame arrives, the previous one stays on screen.
  render() {
    document.body.classList.toggle("presenting", this.isPresenting);
    const { frame } = this;
    if (frame) this.renderNarration({ ...frame, ...this.stage.render(frame) });
    this.element.classList.toggle("loading", !frame);
    if (this.isFinished) this.isPlaying = false;
    this.toolbar.update(this);
    if (this.isPlaying && frame && !this.stage.isWaiting && !this.stage.isEditing) {
      this.autoplayTimer ??= setTimeout(() => this.stepForward(), AUTOPLAY_INTERVAL_MS);
    } else {
      this.stopAutoplayTimer();
    }
    // The request follows the paint, because sending it makes Streamlit render.
    this.element.dataset.busy = Boolean(this.connection);
    clearTimeout(this.requestTimer);
    this.requestTimer = setTimeout(() => this.sendRequest(), frame ? 40 : 0);
  }

  sendRequest() {
    this.requestTimer = null;
    this.connection?.sendIfNeeded();
    this.updateBusyState();
  }

  updateBusyState() {
    this.element.dataset.busy = Boolean(this.connection?.isBusy);
  }

  // A button has either an `action` for the server or an `onClick`.
  renderNarration({ caption, sentence, notes, buttons = [] }) {
    const visibleButtons = buttons.filter((button) => button.onClick || this.isOnline);
    const content = JSON.stringify([caption, sentence, notes, visibleButtons]);
    this.visibleButtons = visibleButtons;
    if (content === this.narrationContent) return;
    this.narrationContent = content;
    Object.assign(this.caption, { textContent: caption, title: caption });
    this.headline.textContent = sentence;
    this.notes.replaceChildren(...notes.map((textContent) => createElement(null, "li", { textContent })));
    this.buttons.replaceChildren(
      ...visibleButtons.map(({ label, isPrimary }, index) =>
        createButton(null, label, () => this.handleButtonClick(index), { className: isPrimary ? "primary" : "" }),
      ),
    );
    requestAnimationFrame(() => this.fitText());
  }

  handleButtonClick(index) {
    const { onClick, action, value } = this.visibleButtons[index];
    if (onClick) onClick();
    else this.sendAction(action, value);
  }

  fitText() {
    shrinkToFit(this.headlineBox, MIN_HEADLINE_SCALE);
    shrinkToFit(this.notes, MIN_NOTES_SCALE);
  }

  // The current frame comes first, then its resources, then whatever the next steps will need.
  listNeeds() {
    const listMissingKeys = (frameCount) => {
      const frames = Array.from({ length: frameCount }, (_, index) => this.store.frames.get(this.stepNumber + index));
      const keys = frames.flatMap((frame) => (frame && this.stage.getExtraKeys?.(frame)) || []);
      return [...new Set(keys)].filter((key) => key && !this.store.resources.has(key));
    };
    const stepNumbers = this.store.listMissingSteps(this.stepNumber);
    if (!this.frame) return { stepNumbers, resourceKeys: [] };
    const currentKeys = listMissingKeys(1);
    if (currentKeys.length) return { stepNumbers: [], resourceKeys: currentKeys };
    return { stepNumbers, resourceKeys: listMissingKeys(RESOURCE_LOOKAHEAD_COUNT).slice(0, MAX_REQUESTED_RESOURCES) };
  }

  handlePageEvent({ target }) {
    if (!this.element.contains(target)) this.connection?.flushCursor();
  }

  stopAutoplayTimer() {
    clearTimeout(this.autoplayTimer);
    this.autoplayTimer = null;
  }

  disposeIfDetached() {
    // Streamlit may run the cleanup before it removes the element.
    setTimeout(() => {
      if (this.element.isConnected) return;
      this.abortController.abort();
      this.stopAutoplayTimer();
      clearTimeout(this.requestTimer);
      this.connection?.dispose();
      this.stage.dispose?.();
      if (!document.querySelector(".player")) document.body.classList.remove("presenting");
    });
  }
}
