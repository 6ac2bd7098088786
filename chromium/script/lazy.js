// Makes the page load the images that it would load as a visitor scrolls.

// Long enough for the throttled scroll handlers of the usual lazy loaders.
const MILLISECONDS_PER_SCREEN = 100;

const pause = () => new Promise((resolve) => setTimeout(resolve, MILLISECONDS_PER_SCREEN));

async function main({ maxHeight }) {
  const lazy = queryAll("img[loading=lazy i], iframe[loading=lazy i]");
  for (const element of lazy) element.loading = "eager";

  // The end is fixed first, since some pages grow for as long as one scrolls.
  const end = document.scripts.length ? Math.min(document.documentElement.scrollHeight, maxHeight) : 0;
  for (let top = innerHeight; top < end; top += innerHeight) {
    scrollTo({ top, behavior: "instant" });
    await pause();
  }
  const hasMoved = scrollY > 0;
  scrollTo({ top: 0, left: 0, behavior: "instant" });
  if (hasMoved || lazy.length) await pause();
  return true;
}
