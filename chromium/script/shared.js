// What the other scripts share. Each of them is run in one scope with this one.

// filled holds the fields that a step has typed into, from one script to the next.
const filled = (window[Symbol.for("cif.filled")] ??= new WeakSet());

// frameDocument returns the document of a frame of the page's own origin.
function frameDocument(element) {
  const isFrame = element.localName === "iframe" || element.localName === "frame";
  return isFrame && element.contentDocument?.body ? element.contentDocument : null;
}

// roots returns a root, and the open shadow roots and frames' documents in it.
function* roots(root = document) {
  yield root;
  for (const element of root.querySelectorAll("*")) {
    const inner = element.shadowRoot ?? frameDocument(element);
    if (inner) yield* roots(inner);
  }
}

// queryAll returns the matches of a selector in every root.
function queryAll(selector) {
  return [...roots()].flatMap((root) => [...root.querySelectorAll(selector)]);
}

// inWindow turns a rectangle of a node's own frame into one of the top window.
function inWindow({ x, y, width, height }, node) {
  let frame = node.ownerDocument.defaultView.frameElement;
  while (frame) {
    const outer = frame.getBoundingClientRect();
    x += outer.x + frame.clientLeft;
    y += outer.y + frame.clientTop;
    frame = frame.ownerDocument.defaultView.frameElement;
  }
  return { x, y, width, height };
}
