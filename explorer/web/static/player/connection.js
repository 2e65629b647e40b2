// Sends the player's requests to the server, one at a time.
// Streamlit keeps only the last of several quick events, so each request repeats whatever is not yet acknowledged.
import { readStoredValue, writeStoredValue } from "./tab_storage.js";

const CURSOR_REPORT_DELAY_MS = 400;
const RETRY_DELAY_MS = 2000;
const CURSOR_STORAGE_NAME = "cursor";

export class Connection {
  pendingRequest = null;
  // The step number that the server has not acknowledged, if any.
  unreportedStep = null;
  actions = [];

  // `listNeeds` returns the `stepNumbers` and `resourceKeys` that the player lacks.
  constructor(lessonKey, listNeeds) {
    this.lessonKey = lessonKey;
    this.listNeeds = listNeeds;
  }

  // Returns the step that was on screen, and not yet reported, when this tab was reloaded.
  takeStoredStep() {
    const stored = readStoredValue(CURSOR_STORAGE_NAME);
    writeStoredValue(CURSOR_STORAGE_NAME, null);
    const isNewVisit = performance.getEntriesByType("navigation")[0]?.type === "navigate";
    const isUsable = stored?.lessonKey === this.lessonKey && stored.timeOrigin !== performance.timeOrigin;
    return isUsable && !isNewVisit ? stored.stepNumber : null;
  }

  // Returns whether the server's cursor is at least as recent as the browser's.
  handleResponse(requestId, send) {
    this.send = send;
    clearTimeout(this.retryTimer);
    if (this.pendingRequest?.id === requestId) {
      const { stepNumber, action } = this.pendingRequest;
      this.pendingRequest = null;
      if (action) this.actions.shift();
      if (stepNumber === this.unreportedStep) this.setUnreportedStep(null);
    } else if (this.pendingRequest) {
      // After a reconnection, the server has no record of the request.
      this.retryTimer = setTimeout(() => this.sendRequest(), RETRY_DELAY_MS);
    }
    return !this.pendingRequest && this.unreportedStep === null;
  }

  reportStep(stepNumber) {
    this.setUnreportedStep(stepNumber);
    clearTimeout(this.reportTimer);
    this.reportTimer = setTimeout(() => {
      this.reportTimer = null;
      this.sendIfNeeded();
    }, CURSOR_REPORT_DELAY_MS);
  }

  sendAction(name, value) {
    this.actions.push({ id: createId(), name, value });
    this.sendIfNeeded();
  }

  sendIfNeeded() {
    if (this.pendingRequest) return;
    const { stepNumbers, resourceKeys } = this.listNeeds();
    const isReportDue = this.unreportedStep !== null && !this.reportTimer;
    if (isReportDue || this.actions.length || stepNumbers.length || resourceKeys.length) this.sendRequest();
  }

  // Reports the cursor without delay, before the user's next event reaches the server.
  flushCursor() {
    if (this.unreportedStep !== null && this.pendingRequest?.stepNumber !== this.unreportedStep) this.sendRequest();
  }

  sendRequest() {
    this.pendingRequest = {
      id: createId(),
      lessonKey: this.lessonKey,
      stepNumber: this.unreportedStep,
      action: this.actions[0] ?? null,
      ...this.listNeeds(),
    };
    this.send(this.pendingRequest);
  }

  setUnreportedStep(stepNumber) {
    this.unreportedStep = stepNumber;
    const cursor = { lessonKey: this.lessonKey, stepNumber, timeOrigin: performance.timeOrigin };
    writeStoredValue(CURSOR_STORAGE_NAME, stepNumber === null ? null : cursor);
  }

  get isBusy() {
    return Boolean(this.pendingRequest) || this.unreportedStep !== null;
  }

  dispose() {
    clearTimeout(this.reportTimer);
    clearTimeout(this.retryTimer);
  }
}

// crypto.randomUUID is unavailable on a page that is served over plain HTTP.
function createId() {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}
