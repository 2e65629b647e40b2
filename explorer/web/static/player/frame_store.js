// Holds the frames and resources that have arrived, and decides which frames to request next.
const LOOKAHEAD_COUNT = 12;
const LOOKBEHIND_COUNT = 6;
const PAGE_STEP_COUNT = 12;
const MAX_FRAME_COUNT = 2000;

export class FrameStore {
  frames = new Map();
  resources = new Map();

  constructor(stepCount) {
    this.stepCount = stepCount;
  }

  // An entry that is already held keeps its identity, so panels can detect changes by reference.
  addPage({ frames, resources }) {
    for (const [stepNumber, frame] of Object.entries(frames)) {
      if (!this.frames.has(Number(stepNumber))) this.frames.set(Number(stepNumber), frame);
    }
    for (const [key, resource] of Object.entries(resources)) {
      if (!this.resources.has(key)) this.resources.set(key, resource);
    }
  }

  // Returns the missing step numbers, most urgent first, or none while the frames around `stepNumber` are held.
  listMissingSteps(stepNumber) {
    const listMissing = (direction, count) =>
      Array.from({ length: count }, (_, index) => stepNumber + direction * index).filter(
        (number) => number >= 1 && number <= this.stepCount && !this.frames.has(number),
      );
    const [ahead, behind] = [listMissing(1, LOOKAHEAD_COUNT), listMissing(-1, LOOKBEHIND_COUNT)];
    if (ahead.length && behind.length) {
      const getDistance = (number) => (number < stepNumber ? 2 * (stepNumber - number) : number - stepNumber);
      return [...new Set([...ahead, ...behind])].sort((a, b) => getDistance(a) - getDistance(b));
    }
    if (ahead.length) return listMissing(1, LOOKAHEAD_COUNT + PAGE_STEP_COUNT);
    if (behind.length) return listMissing(-1, LOOKBEHIND_COUNT + PAGE_STEP_COUNT);
    // The targets of Home and End.
    return [1, this.stepCount].filter((number) => !this.frames.has(number));
  }

  evictDistantFrames(stepNumber) {
    if (this.frames.size <= MAX_FRAME_COUNT) return;
    const isNear = ([number]) => Math.abs(number - stepNumber) < MAX_FRAME_COUNT / 4;
    this.frames = new Map([...this.frames].filter(isNear));
    const usedKeys = new Set([...this.frames.values()].flatMap((frame) => frame.resourceKeys));
    this.resources = new Map([...this.resources].filter(([key]) => usedKeys.has(key)));
  }
}
