// Tries one step. It returns {} while the element is not there, { done } once the
// step is taken, { done, click } for a point that the mouse must still click,
// and { problem } if waiting will not help. A click on a download link adds { isDownload }.

function isShown(element) {
  const hasNoBox = getComputedStyle(element).display === "contents";
  return hasNoBox ? [...element.children].some(isShown) : element.checkVisibility({ visibilityProperty: true });
}

function click(element) {
  element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  const box = element.getBoundingClientRect();
  const centre = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  const onTop = element.getRootNode().elementFromPoint(centre.x, centre.y);
  const isDownload = element.closest("a[download][href]") !== null;
  if (element.contains(onTop)) return { done: true, isDownload, click: inWindow(centre, element) };
  element.click(); // the mouse would hit what covers it
  return { done: true, isDownload };
}

function fill(element, { value, home }) {
  if (!home.some((address) => new URL(address).origin === location.origin)) {
    return { problem: "the page has moved to another host, which is not given the value" };
  }
  const view = element.ownerDocument.defaultView;
  const kind = [view.HTMLInputElement, view.HTMLTextAreaElement, view.HTMLSelectElement].find((k) => element instanceof k);
  if (!kind && !element.isContentEditable) return { problem: "the element is not a field" };
  if (kind === view.HTMLSelectElement) {
    const option = [...element.options].find((o) => o.value === value || o.label === value);
    if (!option) return {}; // options may load late
    value = option.value;
  }
  filled.add(element);
  element.focus();
  if (kind) {
    // React ignores a change that is made through the element's own setter.
    Object.getOwnPropertyDescriptor(kind.prototype, "value").set.call(element, value);
  } else {
    element.textContent = value;
  }
  for (const type of ["input", "change"]) {
    element.dispatchEvent(new view.Event(type, { bubbles: true, composed: true }));
  }
  return { done: true };
}

function scroll(element) {
  element.scrollIntoView({ block: "end", behavior: "instant" });
  const scroller = element === element.ownerDocument.body ? element.ownerDocument.scrollingElement : element;
  scroller.scrollTo({ top: scroller.scrollHeight, behavior: "instant" });
  return { done: true };
}

const ACTIONS = { "wait for": () => ({ done: true }), click, fill, scroll };

function main(step) {
  let candidates;
  try {
    candidates = queryAll(step.selector);
  } catch {
    return { problem: "the selector is not valid CSS" };
  }
  const mustBeEnabled = step.action === "click" || step.action === "fill";
  const element = candidates.find((e) => isShown(e) && !(mustBeEnabled && e.matches(":disabled")));
  return element ? ACTIONS[step.action](element, step) : {};
}
