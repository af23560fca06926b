// Runs in the page: sets the text's size, and names whatever is then cut, covered, too small or off the screen.
([percent, mustFit]) => {
  const PARTS = "a, button, input, h1, h2, p, li, dt, dd, td, th, small, strong, .slot, .pile, .reserve, .qr, img";
  const PLACES = ".slot, .pile, .reserve, .deck";
  const LEAST_TEXT = 12;
  const LEAST_TARGET = 43.9;
  // A number and the short word after it, where that ends the phrase: "1.3 s", "20 ms".
  const FIGURE = /\d\s\p{L}{1,2}(?=[.,;:)]|\s*$)/gu;
  const WORD = /\p{L}{2,16}/gu;

  const page = document.documentElement;
  page.style.fontSize = `${percent}%`;
  const root = document.querySelector("dialog[open]") ?? document.body;
  const faults = [];

  const shown = (part) =>
    part.checkVisibility({ visibilityProperty: true }) && !part.closest(".unseen, .unseen-until-focus, .art, .card");
  const find = (selector) => [...root.querySelectorAll(selector)].filter(shown);
  const blame = (kind, part) => faults.push([kind, part.outerHTML.replace(/<svg.*?<\/svg>|\s\s+/gs, "").slice(0, 110)]);

  function boxesOf(text, start = 0, length = text.length) {
    const range = new Range();
    range.setStart(text, start);
    range.setEnd(text, start + length);
    return [...range.getClientRects()].filter(({ width }) => width > 1);
  }

  function texts() {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) found.push(walker.currentNode);
    return found.filter(
      (text) => text.data.trim() && shown(text.parentElement) && text.parentElement.clientWidth !== 1,
    );
  }

  function checkText(text) {
    const part = text.parentElement;
    const scale = part.getScreenCTM?.().a ?? 1;
    if (Number.parseFloat(getComputedStyle(part).fontSize) * scale < LEAST_TEXT - 0.01) blame("small text", part);
    if (boxesOf(text).length < 2) return;
    const broken = (pattern) =>
      [...text.data.matchAll(pattern)].some((match) => boxesOf(text, match.index, match[0].length).length > 1);
    if (broken(FIGURE)) blame("a figure apart from its unit", part);
    // A name or an address may be of any length, and very large text has to break somewhere.
    if (percent === 100 && !part.closest("bdi, a[href*='//']") && broken(WORD)) blame("a broken word", part);
  }

  /** By their boxes, since a thing that lets the pointer through can still hide a card. */
  function checkCards(words) {
    const things = find("button, .button, input, img, .over, .panel, .bubble, .clock, .failure").map((part) => [
      part,
      part.getBoundingClientRect(),
    ]);
    things.push(...words.flatMap((text) => boxesOf(text).map((box) => [text.parentElement, box])));
    const places = find(PLACES).map((place) => [place, place.getBoundingClientRect()]);
    for (const [place, one] of places) {
      for (const [part, other] of [...things, ...places]) {
        const across = Math.min(one.right, other.right) - Math.max(one.left, other.left);
        const down = Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top);
        if (across > 1 && down > 1 && !place.contains(part)) blame(`covers a ${place.classList[0]}`, part);
      }
    }
  }

  function isOnTop(part) {
    const { left, top, width, height } = part.getClientRects()[0];
    const middle = height > innerHeight ? innerHeight / 2 : top + height / 2;
    const above = document.elementFromPoint(left + width / 2, middle);
    return above && (part.contains(above) || (above.contains(part) && !part.matches("a, button:enabled")));
  }

  function checkPart(part) {
    const { left, right, width, height } = part.getClientRects()[0] ?? {};
    if (!width || !height) return;
    const holdsText = !part.matches(`${PLACES}, input`) && part.clientWidth;
    const isTarget = part.matches(".table button, .bar button, .table:not(:has(.panel:not([hidden]))) .slot");
    if (left < -0.5 || right > innerWidth + 0.5) blame("off the screen", part);
    else if (holdsText && part.scrollWidth > part.clientWidth + 2) blame("cut at the side", part);
    else if (holdsText && part.matches("a, button, p") && part.scrollHeight > part.clientHeight + 4)
      blame("cut below", part);
    else if (isTarget && Math.min(width, height) < LEAST_TARGET) blame("too small", part);
    else if (!isOnTop(part)) {
      part.scrollIntoView({ block: "center" });
      if (!isOnTop(part)) blame("covered or out of reach", part);
    }
  }

  if (page.scrollWidth > innerWidth) faults.push(["wider than the screen"]);
  if (mustFit && page.scrollHeight > innerHeight + 1) faults.push(["taller than the screen", page.scrollHeight]);
  const words = texts();
  words.forEach(checkText);
  checkCards(words);
  find(PARTS).forEach(checkPart);
  for (const part of [page, root, ...find(".desk")]) part.scrollTo(0, 0);
  return faults;
};
