// Holds the page still for a screenshot, and says where its text and the
// elements of two selectors are.

// Bounds what a huge page can make the visual layer keep and compare.
const MAX_BOXES = 20000;

function holdStill() {
  document.activeElement?.blur();
  for (const animation of document.getAnimations()) {
    try {
      animation.finish();
    } catch {
      animation.cancel(); // it has no end
    }
  }
}

function textBoxes() {
  const boxes = [];
  const nodes = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  while (nodes.nextNode() && boxes.length < MAX_BOXES) {
    const text = nodes.currentNode.data.trim();
    if (!text) continue;
    range.selectNode(nodes.currentNode);
    const { x, y, width, height } = range.getBoundingClientRect();
    if (!width) continue;
    boxes.push({
      text: text.toWellFormed(),
      x: Math.floor(x + scrollX),
      y: Math.floor(y + scrollY),
      width: Math.ceil(width),
      height: Math.ceil(height),
    });
  }
  return boxes;
}

// splitList returns the selectors of a list, so that one which the browser does
// not know, such as :contains(), does not cost the others their boxes.
function splitList(list) {
  const selectors = [""];
  let depth = 0;
  for (const [token] of list.matchAll(/\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|./gs)) {
    if (token === "(" || token === "[") depth++;
    if (token === ")" || token === "]") depth--;
    if (token === "," && depth === 0) selectors.push("");
    else selectors[selectors.length - 1] += token;
  }
  return selectors;
}

function matches(selector) {
  try {
    return queryAll(selector);
  } catch {
    return [];
  }
}

function byCSS(list) {
  return list ? splitList(list).flatMap(matches) : [];
}

// byXPath returns the elements that an expression picks, or whose text or
// attributes it picks. One that gives a number or a string has none.
function byXPath(expression) {
  try {
    const found = document.evaluate(expression, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE);
    const nodes = Array.from({ length: found.snapshotLength }, (_, i) => found.snapshotItem(i));
    return nodes.map((node) => (node instanceof Element ? node : (node.ownerElement ?? node.parentElement))).filter(Boolean);
  } catch {
    return [];
  }
}

// area returns what an element covers. One without a box of its own, such as a
// parent of floats, covers what its content does.
function area(element) {
  const own = element.getBoundingClientRect();
  if (own.width && own.height) return own;
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  return range.getBoundingClientRect();
}

function regions(elements) {
  const found = [];
  for (const element of elements.slice(0, MAX_BOXES)) {
    const box = inWindow(area(element), element);
    if (!box.width || !box.height) continue;
    const x = Math.floor(box.x + scrollX);
    const y = Math.floor(box.y + scrollY);
    const right = Math.ceil(box.x + scrollX + box.width);
    const bottom = Math.ceil(box.y + scrollY + box.height);
    found.push({ x, y, width: right - x, height: bottom - y });
  }
  return found;
}

function main({ watch, ignore, xpath }) {
  holdStill();
  return {
    height: document.documentElement.scrollHeight,
    text: textBoxes(),
    watched: regions(xpath ? byXPath(xpath) : byCSS(watch)),
    ignored: regions(byCSS(ignore)),
  };
}
