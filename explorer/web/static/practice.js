// Asks practice questions beside the node's rows, marks each answer at once, and then shows the working.
import { createButton, createElement } from "./dom.js";
import { FormulaPanel } from "./formulas.js";
import { matchNumber, matchSplit } from "./practice_input.js";

const OUTCOME_LABELS = { correct: "✓ Correct.", wrong: "✗ Not quite.", skipped: "", incomplete: "" };

export function renderPractice({ parentElement, data }) {
  const key = JSON.stringify(data);
  if (parentElement.practiceKey === key) return;
  parentElement.practiceKey = key;
  parentElement.querySelector(".practice")?.remove();
  new Practice(parentElement, data).showQuestion(0);
}

export default renderPractice;

class Practice {
  constructor(parentElement, { questions, tables, height }) {
    // `results[index]` has the question's `outcome`, the `text` that was typed, and the `feedback` on it.
    Object.assign(this, { questions, tables, results: [] });
    const element = createElement(parentElement, "div", { className: "practice" });
    element.style.height = height;

    const toolbar = createElement(element, "div", { className: "practice-toolbar" });
    this.backButton = createButton(toolbar, "Back", () => this.showQuestion(this.index - 1, { focus: true }));
    this.nextButton = createButton(toolbar, "Next", () => this.showQuestion(this.index + 1, { focus: true }));
    this.counter = createElement(toolbar, "span");
    const markList = createElement(toolbar, "span", { className: "practice-marks" });
    this.marks = questions.map((_, index) =>
      createButton(markList, "", () => this.showQuestion(index, { focus: true }), { tabIndex: -1 }),
    );
    this.score = createElement(toolbar, "span", { className: "practice-score" });

    const rowPanel = createElement(element, "div", { className: "practice-rows", tabIndex: 0 });
    this.table = createElement(rowPanel, "table");

    const panel = createElement(element, "div", { className: "practice-question" });
    this.prompt = createElement(panel, "p", { className: "headline" });
    const form = createElement(panel, "form", { onsubmit: (event) => this.handleSubmit(event) });
    this.input = createElement(form, "input", { ariaLabel: "Your answer", autocomplete: "off", spellcheck: false });
    this.checkButton = createElement(form, "button", { className: "primary" });
    this.skipButton = createButton(form, "Show me", () => this.recordResult({ outcome: "skipped", text: "" }));
    this.feedback = createElement(panel, "p", { className: "practice-feedback", role: "status" });
    this.factList = createElement(panel, "details");
    this.working = new FormulaPanel(panel);
  }

  showQuestion(index, { focus = false } = {}) {
    this.index = index;
    const question = this.questions[index];
    this.prompt.textContent = question.prompt;
    this.input.placeholder = question.placeholder;
    this.input.inputMode = question.isSplit ? "text" : "decimal";
    this.input.value = this.results[index]?.text ?? "";
    this.renderTable(question);
    this.factList.replaceChildren();
    createElement(this.factList, "summary", { textContent: question.factsTitle });
    for (const textContent of question.facts) createElement(this.factList, "div", { textContent });
    this.renderResult();
    if (focus) this.input.focus();
  }

  renderTable({ nodeId, caption, featureIndex, rowOrder }) {
    const { headers, rows, featureOffset } = this.tables[nodeId];
    // The feature in question moves next to the target.
    const columns = [...headers.keys()];
    const featureColumn = featureIndex === null ? null : featureOffset + featureIndex;
    if (featureColumn) columns.splice(featureOffset, 0, ...columns.splice(featureColumn, 1));
    const addRow = (section, tagName, texts) => {
      const row = section.insertRow();
      for (const column of columns) {
        const className = column === featureColumn ? "asked-feature" : "";
        createElement(row, tagName, { textContent: texts[column], className });
      }
      return row;
    };
    this.table.replaceChildren();
    this.table.createCaption().textContent = caption;
    addRow(this.table.createTHead(), "th", headers);
    const body = this.table.createTBody();
    for (const { cells, color } of rowOrder.map((position) => rows[position])) {
      addRow(body, "td", cells).style.setProperty("--class-color", color);
    }
  }

  handleSubmit(event) {
    event.preventDefault();
    const { answers, isSplit } = this.questions[this.index];
    if (this.results[this.index]) {
      this.continueToNextQuestion();
      return;
    }
    const text = this.input.value;
    const answer = (isSplit ? matchSplit : matchNumber)(text, answers);
    if (answer === undefined) {
      const hint = isSplit ? "Start with the name of a feature." : "Type a number, such as 0.94.";
      this.showFeedback("incomplete", hint);
    } else if (answer?.outcome === "incomplete") {
      this.showFeedback("incomplete", answer.feedback);
    } else {
      this.recordResult({ outcome: answer?.outcome ?? "wrong", feedback: answer?.feedback, text });
    }
  }

  // Goes to the next unanswered question or, when none is left, starts again.
  continueToNextQuestion() {
    const openIndices = [...this.questions.keys()].filter((index) => !this.results[index]);
    if (openIndices.length === 0) this.results = [];
    this.showQuestion(openIndices.find((index) => index > this.index) ?? openIndices[0] ?? 0, { focus: true });
  }

  recordResult(result) {
    this.results[this.index] = result;
    this.renderResult();
    this.input.focus();
  }

  renderResult() {
    const { questions, results, index } = this;
    const [question, result] = [questions[index], results[index]];
    const answeredCount = results.filter(Boolean).length;
    const correctCount = results.filter(({ outcome }) => outcome === "correct").length;
    this.counter.textContent = `Question ${index + 1} of ${questions.length}`;
    this.score.textContent = answeredCount ? `${correctCount} of ${answeredCount} correct` : "";
    this.backButton.disabled = index === 0;
    this.nextButton.disabled = index === questions.length - 1;
    for (const [markIndex, mark] of this.marks.entries()) {
      const outcome = results[markIndex]?.outcome ?? "open";
      mark.textContent = OUTCOME_LABELS[outcome]?.[0] ?? "";
      Object.assign(mark, { className: outcome, title: `Question ${markIndex + 1}: ${outcome}` });
      mark.ariaCurrent = markIndex === index;
    }
    this.input.readOnly = Boolean(result);
    this.skipButton.hidden = Boolean(result);
    const continueLabel = answeredCount === questions.length ? "Start again" : "Continue";
    this.checkButton.textContent = result ? continueLabel : "Check";
    this.showFeedback(result?.outcome, result?.feedback, result && question.solution);
    this.factList.open = result ? question.isSplit : question.areFactsOpen;
    this.working.element.hidden = !result;
    this.working.update(question.formulaTitle, result ? question.formulas : []);
  }

  showFeedback(outcome = "", ...sentences) {
    this.feedback.dataset.outcome = outcome;
    this.feedback.textContent = [OUTCOME_LABELS[outcome], ...sentences].filter(Boolean).join(" ");
  }
}
