// Shows a tree's Graphviz SVG, with zoom, pan, selection, collapsing and node actions by mouse, touch and keyboard.
//
// `data` has a diagram's `svg` and `nodes`, and optionally:
//   reductions      diagrams with fewer nodes, in descending size; the first one that is legible is shown
//   height          a CSS length
//   readableScale   the scale at which a tree that does not fit is cropped
//   currentId, highlightedIds   the outlined node; the nodes that are not dimmed
//   builtNodeCount  only the nodes with a lower `expansionOrder` are split
//   prunedIds       the nodes that are drawn as leaves
//   markedIds       the nodes whose descendants are dashed
//   hideUnbuilt     omit the nodes that do not exist yet or any more, which are otherwise outlined
//   selectable, collapsible     emit `select` and `toggle`, each with a node id
//   actions         {node id: [{label, title, key}]}; each emits `action` with {label, nodeId}
import { clamp, createButton, createElement, createSvgElement } from "./dom.js";
import { TreeViewport } from "./tree_viewport.js";

const ROOT_ID = 0;
const DEFAULT_READABLE_SCALE = 0.8;
// The scale may drop to this fraction of `readableScale` if the whole tree, or a node with its children, then fits.
const MIN_READABLE_FRACTION = 0.72;
// The scale of a tree so wide that a readable crop would hold little more than its root.
const OVERVIEW_SCALE = 0.28;
const ZOOM_STEP = 1.25;
const PAN_STEP_PX = 80;
const MENU_GAP_PX = 4;
// These are in SVG units.
const BADGE_HEIGHT = 13;
const LABEL_LINE_HEIGHT = 15;
const LEVEL_TOLERANCE = 10;
const AXIS_FONT_SIZE = 11;
const PAN_DIRECTIONS = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const TOOLBAR_BUTTONS = [
  { label: "+", title: "Zoom in", key: "+" },
  { label: "−", title: "Zoom out", key: "-" },
  { label: "Fit", title: "Fit the tree", key: "0" },
];

export default function renderTreeViewer({ parentElement, data, setTriggerValue }) {
  parentElement.treeViewer ??= new TreeViewer(parentElement);
  const viewer = parentElement.treeViewer;
  viewer.update(data, setTriggerValue);
  return () => viewer.disposeIfDetached();
}

export class TreeViewer {
  constructor(parentElement) {
    this.element = createElement(parentElement, "div", {
      className: "tree-viewer",
      tabIndex: 0,
      role: "group",
      ariaLabel: "The tree. Arrow keys move, Enter picks, Space collapses or expands, plus and minus zoom, 0 fits.",
    });
    this.viewport = new TreeViewport(this.element, {
      onClick: (event) => this.handleClick(event),
      onMove: () => this.positionMenu(),
    });
    this.menu = createElement(this.viewport.element, "div", { className: "node-menu", role: "toolbar", hidden: true });
    this.status = createElement(this.element, "span", { className: "node-status", role: "status" });
    const toolbar = createElement(this.element, "div", { className: "toolbar" });
    for (const { label, title, key } of TOOLBAR_BUTTONS) {
      createButton(toolbar, label, () => this.handleKey(key), { title, tabIndex: -1 });
    }
    this.element.addEventListener("wheel", (event) => this.handleWheel(event), { passive: false });
    this.element.addEventListener("keydown", (event) => {
      const isButtonPress = event.target.matches("button") && [" ", "Enter"].includes(event.key);
      if (isButtonPress || event.ctrlKey || event.metaKey || event.altKey) return;
      if (this.handleKey(event.key, event.shiftKey)) event.preventDefault();
    });
    this.resizeObserver = new ResizeObserver(() => {
      if (this.data) this.render({ isResized: true });
    });
    this.resizeObserver.observe(this.viewport.element);
  }

  update(data, emit) {
    const isCurrentChanged = data.currentId !== this.data?.currentId;
    const isHeightChanged = data.height !== this.data?.height;
    Object.assign(this, { data, emit });
    if (isHeightChanged) this.element.style.height = data.height;
    this.element.classList.toggle("selectable", Boolean(data.selectable));
    this.element.classList.toggle("collapsible", Boolean(data.collapsible));
    if (isCurrentChanged) this.focusedId = data.currentId ?? ROOT_ID;
    this.render({ isCurrentChanged });
  }

  disposeIfDetached() {
    if (!this.element.isConnected) this.resizeObserver.disconnect();
  }

  render({ isResized = false, isCurrentChanged = false }) {
    const diagram = this.selectDiagram();
    const isSvgChanged = diagram.svg !== this.svg;
    // An SVG that is not displayed cannot be measured. The resize observer renders it once it is.
    if (isSvgChanged && this.viewport.element.clientWidth === 0) return;
    if (isSvgChanged) this.loadDiagram(diagram);
    if (!this.nodes.has(this.focusedId)) this.focusedId = ROOT_ID;
    this.updateClasses();
    this.updateMenu();
    if (isSvgChanged || isResized) this.fitViewport();
    else if (isCurrentChanged) this.revealFocusedNode({ animate: true });
  }

  get readableScale() {
    return this.data.readableScale ?? DEFAULT_READABLE_SCALE;
  }

  selectDiagram() {
    const { data } = this;
    if (!data.reductions?.length) return data;
    const isLegible = ({ svg }) => this.viewport.getFitScale(getSvgSize(svg)) >= this.readableScale;
    return [data, ...data.reductions].find(isLegible) ?? data.reductions.at(-1);
  }

  loadDiagram({ svg, nodes }) {
    const { viewport } = this;
    const toggledNode = this.isTogglePending ? this.nodes.get(this.focusedId) : undefined;
    Object.assign(this, { svg, size: getSvgSize(svg), isTogglePending: false });
    viewport.canvas.innerHTML = svg;
    const svgElement = viewport.canvas.querySelector("svg");
    svgElement.setAttribute("width", this.size.width);
    svgElement.setAttribute("height", this.size.height);
    for (const title of svgElement.querySelectorAll("title")) title.remove();
    this.nodes = prepareNodes(svgElement, nodes, this.data.collapsible);

    // A manual zoom persists when a node is toggled, with that node held in position. Any other new SVG resets it.
    if (viewport.hasManualZoom && toggledNode && this.nodes.has(toggledNode.id)) {
      viewport.offsetX += (toggledNode.x - this.nodes.get(toggledNode.id).x) * viewport.scale;
    } else {
      viewport.hasManualZoom = false;
    }
  }

  updateClasses() {
    const { builtNodeCount, currentId, highlightedIds, hideUnbuilt = false } = this.data;
    const [prunedIds, markedIds] = [new Set(this.data.prunedIds), new Set(this.data.markedIds)];
    for (const node of this.nodes.values()) {
      const { id, element, edge } = node;
      const parent = this.nodes.get(node.parentId);
      const isPending = node.expansionOrder >= (builtNodeCount ?? Infinity);
      node.isUnbuilt = parent ? !parent.isSplit : false;
      node.isSplit = !(node.isUnbuilt || isPending || prunedIds.has(id));
      node.isMarked = parent ? parent.isMarked || markedIds.has(parent.id) : false;
      const isHighlighted = highlightedIds?.includes(id) ?? false;
      for (const { classList } of edge ? [element, edge] : [element]) {
        classList.toggle("unbuilt", node.isUnbuilt);
        classList.toggle("hidden", node.isUnbuilt && hideUnbuilt);
        classList.toggle("marked", node.isMarked && !node.isUnbuilt);
        classList.toggle("highlighted", isHighlighted);
        classList.toggle("dimmed", Boolean(highlightedIds) && !isHighlighted);
      }
      for (const { classList } of node.overflowElements) classList.toggle("hidden", !node.isSplit);
      element.classList.toggle("pending", isPending && !node.isUnbuilt);
      element.classList.toggle("pruned", prunedIds.has(id) && !node.isUnbuilt && !node.isLeaf);
      element.classList.toggle("current", id === currentId);
      element.classList.toggle("focused", id === this.focusedId);
    }
  }

  // The menu belongs to the current node. Its buttons are rebuilt only when they change, so that they keep the focus.
  updateMenu() {
    const { actions, currentId } = this.data;
    const nodeActions = (this.nodes.has(currentId) && actions?.[currentId]) || [];
    const menuKey = JSON.stringify(nodeActions);
    if (menuKey === this.menuKey) return;
    if (this.menu.contains(document.activeElement)) this.element.focus();
    this.menuKey = menuKey;
    this.menu.hidden = nodeActions.length === 0;
    this.menu.replaceChildren();
    for (const { label, title, key } of nodeActions) {
      const emitAction = () => this.emit("action", { label, nodeId: this.data.currentId });
      createButton(this.menu, label, emitAction, { title: `${title} (${key.toUpperCase()})`, ariaKeyShortcuts: key });
    }
    this.positionMenu();
  }

  // Keeps the menu off the branch labels: below a node with no drawn children, beside the root, or else above the label.
  positionMenu() {
    const node = this.menu.hidden ? undefined : this.nodes.get(this.data.currentId);
    if (!node) return;
    const { scale, offsetX, offsetY, element } = this.viewport;
    const { offsetWidth, offsetHeight } = this.menu;
    let left = offsetX + getCenterX(node) * scale - offsetWidth / 2;
    let top = offsetY + (node.y + node.height + (node.isLeaf ? 0 : BADGE_HEIGHT)) * scale + MENU_GAP_PX;
    if (!node.edge) {
      left = offsetX + (node.x + node.width) * scale + MENU_GAP_PX;
      top = offsetY + node.y * scale;
    } else if (node.isExpanded || top + offsetHeight > element.clientHeight) {
      const labelHeight = node.edge.querySelectorAll("text").length * LABEL_LINE_HEIGHT + MENU_GAP_PX;
      top = offsetY + (node.y - labelHeight) * scale - offsetHeight;
    }
    this.menu.style.left = `${clamp(left, 0, element.clientWidth - offsetWidth)}px`;
    this.menu.style.top = `${clamp(top, 0, element.clientHeight - offsetHeight)}px`;
  }

  // Fits the whole tree if its text stays readable or `fitAll` is true. Otherwise crops it around the focused node.
  fitViewport({ animate = false, fitAll = false } = {}) {
    const { viewport, readableScale } = this;
    if (viewport.element.clientWidth === 0) return;
    if (!viewport.hasManualZoom) {
      const minScale = readableScale * MIN_READABLE_FRACTION;
      const fitScale = viewport.getFitScale(this.size);
      const familyScale = viewport.getFitScale(getBoundingBox(this.getFocusedFamily()));
      const needsOverview = this.data.collapsible && this.focusedId === ROOT_ID;
      const cropScale = clamp(familyScale, needsOverview ? OVERVIEW_SCALE : minScale, readableScale);
      const scale = fitAll || fitScale > minScale ? fitScale : cropScale;
      viewport.showContent(this.size, scale, this.findFullestWindow(scale));
    }
    this.revealFocusedNode({ animate });
  }

  // Returns the centre of the window around the focused node that shows the most nodes. In a wide tree, a node's
  // children can be several screens away.
  findFullestWindow(scale) {
    const { clientWidth, clientHeight } = this.viewport.element;
    const focusedNode = this.nodes.get(this.focusedId);
    const halfWidth = clientWidth / scale / 2;
    const bottom = Math.max(clientHeight / scale, focusedNode.y + focusedNode.height);
    const nodes = [...this.nodes.values()].filter((node) => node.y + node.height <= bottom);
    const countNodes = (x) => nodes.filter((node) => Math.abs(getCenterX(node) - x) < halfWidth).length;
    const maxShift = Math.max(halfWidth - focusedNode.width, 0);
    const centers = [0, -0.5, 0.5, -1, 1].map((fraction) => getCenterX(focusedNode) + fraction * maxShift);
    return centers.reduce((best, x) => (countNodes(x) > countNodes(best) ? x : best));
  }

  getFocusedFamily() {
    return [...this.nodes.values()].filter((node) => [node.id, node.parentId].includes(this.focusedId));
  }

  // Shows the focused node, and its children if they also fit.
  revealFocusedNode({ animate }) {
    const { viewport } = this;
    const familyBox = getBoundingBox(this.getFocusedFamily());
    if (viewport.getFitScale(familyBox) >= viewport.scale) viewport.revealBox(familyBox);
    viewport.revealBox(this.nodes.get(this.focusedId));
    viewport.applyTransform({ animate });
  }

  handleWheel(event) {
    // A viewer that is not collapsible shares the page with other content, so the page scrolls until it has the focus.
    if (!this.data.collapsible && !event.ctrlKey && document.activeElement !== this.element) return;
    event.preventDefault();
    this.viewport.zoomBy(Math.exp(-event.deltaY / 500), event.clientX, event.clientY);
  }

  handleClick({ target }) {
    const nodeElement = target.closest("[data-node]");
    if (!nodeElement) return;
    this.focusedId = Number(nodeElement.dataset.node);
    this.handleKey(target.closest(".collapse-toggle") ? " " : "Enter");
  }

  // Returns whether `key` was handled.
  handleKey(key, isShiftPressed = false) {
    const { viewport, data, focusedId } = this;
    const direction = PAN_DIRECTIONS[key];
    const action = data.actions?.[focusedId]?.find((candidate) => candidate.key === key.toLowerCase());
    if (direction && isShiftPressed) {
      viewport.panBy(PAN_STEP_PX * direction[0], PAN_STEP_PX * direction[1], { animate: true });
    } else if (direction) {
      this.focusNode(this.findAdjacentNode(key) ?? this.nodes.get(focusedId));
    } else if (key === "+" || key === "=") {
      viewport.zoomBy(ZOOM_STEP);
    } else if (key === "-") {
      viewport.zoomBy(1 / ZOOM_STEP);
    } else if (key === "0") {
      viewport.hasManualZoom = false;
      this.fitViewport({ animate: true, fitAll: true });
    } else if (key === "Enter" && data.selectable) {
      this.emit("select", focusedId);
    } else if (key === " " && data.collapsible) {
      this.isTogglePending = true;
      this.emit("toggle", focusedId);
    } else if (action) {
      this.emit("action", { label: action.label, nodeId: focusedId });
    } else {
      return false;
    }
    return true;
  }

  focusNode(node) {
    this.focusedId = node.id;
    this.element.focus();
    this.updateClasses();
    this.revealFocusedNode({ animate: true });
    const texts = [node.edge, node.element].flatMap((element) => [...(element?.querySelectorAll("text[fill]") ?? [])]);
    const visibleTexts = texts.filter((text) => text.checkVisibility({ visibilityProperty: true }));
    this.status.textContent = visibleTexts.map((text) => text.textContent.trim()).join(", ");
  }

  findAdjacentNode(arrowKey) {
    const focusedNode = this.nodes.get(this.focusedId);
    if (arrowKey === "ArrowUp") return this.nodes.get(focusedNode.parentId);
    const sortedNodes = [...this.nodes.values()]
      .filter((node) => !(node.isUnbuilt && this.data.hideUnbuilt))
      .sort((a, b) => a.x - b.x);
    if (arrowKey === "ArrowDown") return sortedNodes.find((node) => node.parentId === focusedNode.id);
    const level = sortedNodes.filter((node) => Math.abs(node.y - focusedNode.y) < LEVEL_TOLERANCE);
    return level[level.indexOf(focusedNode) + (arrowKey === "ArrowLeft" ? -1 : 1)];
  }
}

// Returns a map from id to each node's data, elements and box. All measuring precedes all writing, for one layout.
function prepareNodes(svg, nodes, collapsible) {
  const elements = new Map([...svg.querySelectorAll("g[id]")].map((element) => [element.id, element]));
  const { e: translateX, f: translateY } = svg.querySelector(".graph").transform.baseVal.consolidate().matrix;
  const boxes = nodes.map(({ id }) => elements.get(`n${id}`).firstElementChild.getBBox());
  const entries = nodes.map((node, index) => {
    const { id } = node;
    const { x, y, width, height } = boxes[index];
    const element = elements.get(`n${id}`);
    element.dataset.node = id;
    decorateNode(element, boxes[index], node, collapsible);
    // The "N more branches" node and its edge.
    const overflowElements = [elements.get(`m${id}`), elements.get(`l${id}`)].filter(Boolean);
    const box = { x: x + translateX, y: y + translateY, width, height };
    return [id, { ...node, ...box, element, edge: elements.get(`e${id}`), overflowElements }];
  });
  return new Map(entries);
}

function decorateNode(element, box, { isLeaf, isExpanded }, collapsible) {
  const x = getCenterX(box);
  const bottom = box.y + box.height;
  // Graphviz measured the text with the server's fonts, so each line is centred again.
  for (const text of element.querySelectorAll("text")) {
    if (Number(text.getAttribute("font-size")) === AXIS_FONT_SIZE) continue;
    text.setAttribute("x", x);
    text.setAttribute("text-anchor", "middle");
  }
  if (isLeaf) return;
  createBadge(element, "?", x, bottom - 13, { class: "placeholder" });
  if (collapsible) {
    const attributes = { class: "collapse-toggle", role: "button", "aria-label": isExpanded ? "Collapse" : "Expand" };
    createBadge(element, isExpanded ? "−" : "+", x, bottom + 5, attributes);
  }
}

function createBadge(nodeElement, text, x, y, attributes) {
  const badge = createSvgElement(nodeElement, "g", attributes);
  createSvgElement(badge, "circle", { cx: x, cy: y, r: 8 });
  createSvgElement(badge, "text", { x, y: y + 5, "text-anchor": "middle" }).textContent = text;
}

function getSvgSize(svg) {
  const [, width, height] = svg.match(/viewBox="\S+ \S+ (\S+) (\S+)"/);
  return { width: Number(width), height: Number(height) };
}

function getCenterX({ x, width }) {
  return x + width / 2;
}

function getBoundingBox(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}
