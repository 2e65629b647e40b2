// Runs the page of export/lesson.html. The URL's fragment selects the pane: #steps, #tree or #practice.
import { createButton, createElement } from "./dom.js";
import { createPlayerComponent } from "./player/component.js";
import { renderPractice } from "./practice.js";
import { SplitStage } from "./steps/stage.js";
import { TreeViewer } from "./tree_viewer.js";

const PANE_HEIGHT = "max(420px, 100vh - 5rem)";
const TREE_HEIGHT = "max(380px, 100vh - 7.5rem)";
const renderStepsPlayer = createPlayerComponent(SplitStage);
const PANE_RENDERERS = {
  "#steps": (parentElement, { steps }) => renderStepsPlayer({ parentElement, data: { ...steps, height: PANE_HEIGHT } }),
  "#tree": (parentElement, { tree }) => renderTreePane(parentElement, tree),
  "#practice": (parentElement, { practice }) =>
    renderPractice({ parentElement, data: { ...practice, height: PANE_HEIGHT } }),
};

const lesson = JSON.parse(document.getElementById("lesson-data").textContent);
const links = [...document.querySelectorAll("nav a")];
const panes = new Map();

// A pane is rendered when it is first shown, and then keeps its state.
function showPane(hash) {
  const selectedHash = links.some((link) => link.hash === hash) ? hash : links[0].hash;
  for (const link of links) link.ariaCurrent = link.hash === selectedHash;
  for (const [paneHash, pane] of panes) pane.hidden = paneHash !== selectedHash;
  if (panes.has(selectedHash)) return;
  panes.set(selectedHash, createElement(document.querySelector("main"), "section"));
  PANE_RENDERERS[selectedHash](panes.get(selectedHash), lesson);
}

function renderTreePane(parentElement, { styleLabels, expandLabel, sizes }) {
  const state = { styleIndex: 0, isExpanded: false };
  const bar = createElement(parentElement, "div", { className: "lesson-bar" });
  const caption = createElement(bar, "p");
  const styleButtons = styleLabels.map((label, styleIndex) => createButton(bar, label, () => update({ styleIndex })));
  const expandButton = createButton(bar, "", () => update({ isExpanded: !state.isExpanded }));
  expandButton.hidden = sizes.length === 1;
  const viewer = new TreeViewer(parentElement);

  function update(changes) {
    const { styleIndex, isExpanded } = Object.assign(state, changes);
    const size = sizes[Number(isExpanded)];
    caption.textContent = size.caption;
    expandButton.textContent = isExpanded ? "Collapse" : expandLabel;
    for (const [index, button] of styleButtons.entries()) button.ariaPressed = index === styleIndex;
    viewer.update({ ...size.diagrams[styleIndex], height: TREE_HEIGHT });
  }
  update({});
}

for (const link of links) {
  link.onclick = (event) => {
    // In an iframe's srcdoc, following the link would load the parent page.
    event.preventDefault();
    if (location.protocol !== "about:") location.hash = link.hash;
    showPane(link.hash);
  };
}
addEventListener("hashchange", () => showPane(location.hash));
showPane(location.hash);
