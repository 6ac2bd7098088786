// Returns the page's address and its HTML, in the form that the Go package
// internal/rendered describes.

const set = (names) => new Set(names.split(" "));
const VOID = set("area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr");
const RAW_TEXT = set("iframe noembed noframes noscript plaintext script style xmp");
// No style sheet hid these. They are kept in place for the data that they hold.
const UNMARKED = set("html head body area base datalist link meta noembed noframes noscript param rp script source style template title track");
// What a frame runs and how it is styled is no part of the page around it.
const NOT_FROM_FRAMES = set("base link meta noscript script style title");

// The three ways to write a node.
const SHOWN = "shown"; // as it is shown
const TREE = "tree"; // as it stands in the page's own tree, with marks
const BOTH = "both"; // as it is shown, with comments that unfold to the tree

const ENTITIES = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;", "\u00a0": "&nbsp;" };
const escapeText = (text) => text.replace(/[&<>\u00a0]/g, (c) => ENTITIES[c]);
const escapeValue = (text) => text.replace(/[&<>"\u00a0]/g, (c) => ENTITIES[c]);
// The page's own comments and scripts must not pass for our marks.
const disarm = (markup) => markup.replace(/<!--(\/?cif-)/g, "<!-- $1");

function fold(markup) {
  if (!markup) return "";
  let bytes = "";
  for (const byte of new TextEncoder().encode(markup)) bytes += String.fromCharCode(byte);
  return `<!--cif-folded ${btoa(bytes)}-->`;
}

// place says where a node stands: its mode, and whether it is inFrame, inHidden
// or inRevealed. laterFrames collects the frames of the paragraph around it.
function write(node, place) {
  switch (node.nodeType) {
    case Node.ELEMENT_NODE:
      return writeElement(node, place);
    case Node.TEXT_NODE:
    case Node.CDATA_SECTION_NODE:
      return RAW_TEXT.has(node.parentNode.localName) ? disarm(node.data) : escapeText(node.data);
    case Node.COMMENT_NODE:
      return disarm(`<!--${node.data}-->`);
  }
  return "";
}

function writeAll(nodes, place) {
  let markup = "";
  for (const node of nodes) markup += write(node, place);
  return markup;
}

function writeElement(element, place) {
  if (place.inFrame && NOT_FROM_FRAMES.has(element.localName)) return "";
  const visibility = visibilityOf(element, place);
  if (visibility === "hidden") return writeHidden(element, place);
  if (visibility === "revealed") place = { ...place, inRevealed: true };

  if (element.localName === "p") {
    // A div would end the paragraph when it is parsed, so frames follow it.
    const laterFrames = [];
    const markup = writeTags(element, { ...place, laterFrames });
    return markup + laterFrames.join("");
  }
  return writeTags(element, place) + writeFrame(element, place);
}

function writeHidden(element, place) {
  if (place.mode === SHOWN) return "";
  const markup = writeTags(element, { ...place, mode: TREE, inHidden: true }, " data-cif-hidden");
  return place.mode === BOTH ? fold(markup) : markup;
}

// visibilityOf returns "shown", "hidden", or "revealed" for an element that may
// be waiting to be scrolled to.
function visibilityOf(element, place) {
  const holdsData = UNMARKED.has(element.localName) || element.type === "hidden";
  if (place.inHidden || holdsData) return "shown";
  const style = getComputedStyle(element);
  if (style.display === "none" || style.contentVisibility === "hidden") return "hidden";
  if (place.inRevealed || !isInvisible(element)) return "shown";

  // Many pages keep each section invisible until it comes into view.
  const isInFlow = style.position === "static" || style.position === "relative";
  const box = element.getBoundingClientRect();
  const isOutOfView = box.top >= innerHeight || box.bottom < 0;
  if (isInFlow && isOutOfView) return "revealed";
  return [...element.querySelectorAll("*")].every(isInvisible) ? "hidden" : "shown";
}

function isInvisible(element) {
  const { visibility } = getComputedStyle(element);
  return visibility === "hidden" || visibility === "collapse";
}

function writeTags(element, place, mark = "") {
  const name = element.prefix ? element.nodeName : element.localName;
  let start = `<${name}`;
  for (const attribute of element.getAttributeNames()) {
    start += writeAttribute(element, attribute, place);
  }
  start += `${mark}>`;
  return VOID.has(name) ? start : `${start}${writeContent(element, place)}</${name}>`;
}

function writeAttribute(element, name, place) {
  // Frameworks copy what is typed, which may be a password, into the attribute.
  if (name === "value" && filled.has(element)) return "";
  let value = element.getAttribute(name) ?? "";
  if (place.inFrame && name === "href" && URL.canParse(value, element.baseURI)) {
    value = new URL(value, element.baseURI).href;
  }
  return ` ${name}="${escapeValue(value)}"`;
}

function writeContent(element, place) {
  if (filled.has(element) && element.localName !== "select") return "";
  if (element.localName === "template" && element.content) {
    return writeAll(element.content.childNodes, { ...place, inHidden: true });
  }
  if (element.shadowRoot) {
    const shadow = writeAll(element.shadowRoot.childNodes, place);
    return `<template shadowrootmode="open">${shadow}</template>${writeNotShownHere(element, place)}`;
  }
  const assigned = element.localName === "slot" ? element.assignedNodes?.() : null;
  if (assigned?.length) return writeCopy(assigned, place) + writeNotShownHere(element, place);
  return writeAll(element.childNodes, place);
}

// writeNotShownHere writes the children of a shadow host, which are shown in its
// slots, or those of a slot that shows other nodes.
function writeNotShownHere(element, place) {
  if (place.mode === SHOWN) return "";
  const markup = writeAll(element.childNodes, { ...place, mode: TREE, laterFrames: null });
  return place.mode === BOTH ? fold(markup) : markup;
}

function writeCopy(nodes, place) {
  if (place.mode === TREE) return "";
  const markup = writeAll(nodes, { ...place, mode: SHOWN, laterFrames: null });
  return place.mode === BOTH ? `<!--cif-copy-->${markup}<!--/cif-copy-->` : markup;
}

function writeFrame(element, place) {
  const inner = place.inHidden ? null : frameDocument(element);
  if (!inner) return "";
  const content = writeAll(inner.body.childNodes, { mode: place.mode, inFrame: true, inRevealed: place.inRevealed });
  if (!content.trim()) return "";
  let markup = `<div data-cif-frame>${content}</div>`;
  if (place.mode !== SHOWN && !place.inFrame) markup = `<!--cif-frame-->${markup}<!--/cif-frame-->`;
  if (!place.laterFrames) return markup;
  place.laterFrames.push(markup);
  return "";
}

function main() {
  const html = write(document.documentElement, { mode: BOTH });
  return { html: "<!DOCTYPE html><!--cif-rendered-->" + html.toWellFormed(), url: location.href };
}
