// Returns the page as HTML and, for a screenshot, holds it still and says where
// its text is.
((forScreenshot) => {
  const root = document.documentElement;
  const shadowRoots = [];
  const collect = (parent) => {
    for (const element of parent.querySelectorAll("*")) {
      if (element.shadowRoot) {
        shadowRoots.push(element.shadowRoot);
        collect(element.shadowRoot);
      }
    }
  };
  collect(document);
  const html = shadowRoots.length && root.getHTML ? `<html>${root.getHTML({ shadowRoots })}</html>` : root.outerHTML;

  const boxes = [];
  if (forScreenshot) {
    document.activeElement?.blur();
    for (const animation of document.getAnimations()) {
      try {
        animation.finish();
      } catch {
        animation.cancel(); // it has no end
      }
    }
    const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const range = document.createRange();
    while (nodes.nextNode() && boxes.length < 20000) {
      const text = nodes.currentNode.data.trim();
      range.selectNode(nodes.currentNode);
      const { x, y, width, height } = text ? range.getBoundingClientRect() : {};
      if (width) {
        boxes.push({
          text: text.toWellFormed(),
          x: Math.floor(x + scrollX),
          y: Math.floor(y + scrollY),
          width: Math.ceil(width),
          height: Math.ceil(height),
        });
      }
    }
  }
  return { html: "<!DOCTYPE html>" + html.toWellFormed(), url: location.href, height: root.scrollHeight, boxes };
})
