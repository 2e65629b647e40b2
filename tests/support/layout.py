"""Finds text in the player that is cut off or overlaps other text."""

_FIND_PROBLEMS_SCRIPT = """async () => {
  await new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
  const player = document.querySelector(".player");
  const problems = [];
  const isVisible = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });
  const select = (selector) => [...player.querySelectorAll(selector)].filter(isVisible);
  const clippingSelector = ".headline-box, .formula-lines, .stage-card, .dots-legend, .player-toolbar, .player-notes";
  for (const element of select(clippingSelector)) {
    if (element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1) {
      problems.push(`${element.className} overflows`);
    }
  }
  for (const element of select(".branch-summary div, .node-summary div")) {
    if (element.scrollWidth > element.clientWidth) problems.push(`"${element.textContent}" is cut off`);
  }
  const stage = player.querySelector(".stage").getBoundingClientRect();
  if (player.getBoundingClientRect().bottom > innerHeight + 1) problems.push("the player is taller than the viewport");

  const textSelector = ".chart text, .threshold-handle, .question, .branch-label, .branch-summary, .dots-caption, " +
    ".node-summary, .panel-title, .formula-label, .formula-terms, .formula-result, .dots-box";
  const boxes = select(textSelector)
    .filter((element) => element.textContent.trim() || element.matches(".dots-box"))
    .map((element) => ({ element, name: element.textContent || "a box", box: element.getBoundingClientRect() }));
  for (const [index, { element, name, box }] of boxes.entries()) {
    const frame = element.closest(".chart")?.getBoundingClientRect() ?? stage;
    const excesses = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
    if (Math.max(...excesses) > 3) problems.push(`"${name}" is outside its panel`);
    for (const other of boxes.slice(0, index)) {
      const width = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const height = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      // A line box is taller than its glyphs.
      if (width > 1 && height > 4) problems.push(`"${name}" overlaps "${other.name}"`);
    }
  }
  return problems;
}"""


def find_layout_problems(page):
    return page.evaluate(_FIND_PROBLEMS_SCRIPT)
