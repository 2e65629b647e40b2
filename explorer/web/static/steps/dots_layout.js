// The geometry of the dots panel. A rectangle is {x, y, width, height} in pixels; `em` is the font size.
const MAX_PITCH_EM = 3;
const BOX_PADDING_PX = 4;
const BOX_GAP_PX = 7;
// The share of a row of boxes that is divided equally. The rest is divided by dot count.
const EQUAL_SHARE = 0.72;
const LABEL_HEIGHT_EM = 1.45;
const SUMMARY_HEIGHT_EM = 2.75;

// A node on its own, between the caption and its summary.
export function layoutNode({ width, height, em }) {
  const top = LABEL_HEIGHT_EM * em + 4;
  return { x: width * 0.24, y: top, width: width * 0.52, height: height - top - 4 };
}

// The mixed node on the left, and a column of `groupSizes` unmixed boxes on the right.
export function layoutGoal({ width, height, em }, groupSizes) {
  const top = 2.4 * em;
  const area = { y: top, width: width * 0.43, height: height - top - SUMMARY_HEIGHT_EM * em };
  const goalArea = { ...area, x: width - area.width };
  const goals = divideLength(area.height, groupSizes, 0.35).map(([offset, size]) => ({
    ...goalArea,
    y: top + offset,
    height: size,
  }));
  return { node: { ...area, x: 0 }, goalArea, goals };
}

// The node at the top, its question below it, and a row of branches.
export function layoutSplit({ width, height, em }, branchSizes) {
  const node = { x: width * 0.3, y: 0, width: width * 0.4, height: Math.max(height * 0.2, 2.8 * em) };
  const questionY = node.height + 0.95 * em;
  const top = questionY + (1.55 + LABEL_HEIGHT_EM) * em;
  const branches = divideLength(width, branchSizes, branchSizes.length > 4 ? 0.9 : EQUAL_SHARE).map(([x, size]) => ({
    x,
    y: top,
    width: size,
    height: height - top - SUMMARY_HEIGHT_EM * em,
  }));
  return { node, questionY, labelY: top - LABEL_HEIGHT_EM * em, branches };
}

// Returns the largest distance between dots, up to `maxPitch`, at which `counts[i]` dots fit in each of `boxes`.
export function findPitch(boxes, counts, em, maxPitch = Infinity) {
  let pitch = Math.min(MAX_PITCH_EM * em, maxPitch);
  const fits = (box, index) => countCells(box.width, pitch) * countCells(box.height, pitch) >= counts[index];
  while (pitch > 1 && !boxes.every(fits)) pitch *= 0.96;
  return pitch;
}

// Returns the centres of `count` dots, in rows from the bottom, as a block in the middle of `box`.
export function packDots(box, count, pitch) {
  const [maxColumnCount, maxRowCount] = [countCells(box.width, pitch), countCells(box.height, pitch)];
  const balancedCount = Math.ceil(Math.sqrt((count * box.width) / box.height));
  const columnCount = Math.min(Math.max(balancedCount, Math.ceil(count / maxRowCount)), maxColumnCount, count);
  const rowCount = Math.ceil(count / columnCount);
  const left = box.x + (box.width - (columnCount - 1) * pitch) / 2;
  const bottom = box.y + (box.height + (rowCount - 1) * pitch) / 2;
  return Array.from({ length: count }, (_, index) => ({
    x: left + (index % columnCount) * pitch,
    y: bottom - Math.floor(index / columnCount) * pitch,
  }));
}

function countCells(length, pitch) {
  return Math.max(Math.floor((length - 2 * BOX_PADDING_PX) / pitch), 1);
}

// Returns the offset and the size of each part.
function divideLength(length, counts, equalShare) {
  const freeLength = length - BOX_GAP_PX * (counts.length - 1);
  const total = counts.reduce((sum, count) => sum + count, 0) || 1;
  let offset = 0;
  return counts.map((count) => {
    const size = freeLength * (equalShare / counts.length + ((1 - equalShare) * count) / total);
    offset += size + BOX_GAP_PX;
    return [offset - size - BOX_GAP_PX, size];
  });
}
