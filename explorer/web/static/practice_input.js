// Matches what a student typed against the answers that Python prepared. Nothing here knows which answer is correct.
const EPSILON = 1e-9;

// Returns the first answer that matches, null if none does, or undefined if `text` is not a number.
export function matchNumber(text, answers) {
  const numbers = parseNumbers(text);
  if (numbers.length === 0) return undefined;
  const isMatch = ({ value, tolerance, roundings }, number) =>
    Math.abs(number - value) <= tolerance || roundings.some((rounding) => isEqual(rounding, number));
  return answers.find((answer) => numbers.some((number) => isMatch(answer, number))) ?? null;
}

// Returns the first answer that matches, null if none does, or undefined if `text` names none of their features.
export function matchSplit(text, answers) {
  const typed = normalizeSplit(text);
  const readings = [typed, typed.replace(/^is/, "")];
  const isMatch = (answer, reading) =>
    answer.spellings.some((spelling) => normalizeSplit(spelling) === reading) || isSameThreshold(answer, reading);
  const hasFeature = ({ feature }) => readings.some((reading) => reading.startsWith(normalizeSplit(feature)));
  const match = answers.find((answer) => readings.some((reading) => isMatch(answer, reading)));
  return match ?? (answers.some(hasFeature) ? null : undefined);
}

function normalizeSplit(text) {
  const replacements = { "≥": ">=", "=>": ">=", "≤": "<=", "=<": "<=", "≠": "!=", "==": "=", "−": "-" };
  return text
    .toLowerCase()
    .replace(/[\s_?"'“”{}]/g, "")
    .replace(/[≥≤≠−]|=[=<>]/g, (operator) => replacements[operator]);
}

function isSameThreshold({ feature, neighbours }, reading) {
  const prefix = normalizeSplit(feature);
  if (!neighbours || !reading.startsWith(prefix)) return false;
  // A unit may surround the number.
  const [, operator, numberText] = reading.slice(prefix.length).match(/^([<>]=?)[^\d.,-]*(-?[\d.,]+)\D*$/) ?? [];
  if (!operator) return false;
  const [low, high] = neighbours;
  const isHighIncluded = operator === ">=" || operator === "<";
  return parseNumbers(numberText).some((x) => (isHighIncluded ? low < x && x <= high : low <= x && x < high));
}

// Returns every reading of `text`: 1,234 is either 1.234 or 1234. A fraction and a percentage are evaluated.
function parseNumbers(text) {
  const compact = text.replace(/\s|bits?$|^[=≈]/gi, "").replaceAll("−", "-");
  const [, numerator, denominator] = compact.match(/^([^/]+)\/([^/]+)$/) ?? [];
  if (numerator) {
    const quotients = parseNumbers(numerator).flatMap((top) => parseNumbers(denominator).map((bottom) => top / bottom));
    return quotients.filter(Number.isFinite);
  }
  if (compact.endsWith("%")) return parseNumbers(compact.slice(0, -1)).map((number) => number / 100);
  const readings = [compact.replace(",", ".")];
  if (/^-?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(compact)) readings.push(compact.replaceAll(",", ""));
  if (/^-?[1-9]\d{0,2}(\.\d{3})+,\d*$/.test(compact)) readings.push(compact.replaceAll(".", "").replace(",", "."));
  return readings.filter((reading) => /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(reading)).map(Number);
}

function isEqual(first, second) {
  return Math.abs(first - second) <= EPSILON * Math.abs(first);
}
