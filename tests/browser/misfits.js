// Runs in the page: sets the text's size, and names whatever is then cut, covered, too small or off the screen.
([percent, mustFit]) => {
  const page = document.documentElement;
  page.style.fontSize = `${percent}%`;
  const root = document.querySelector("dialog[open]") ?? document.body;
  const shown = (part) => part.checkVisibility({ visibilityProperty: true }) && !part.closest(".unseen, .art, .card");
  const selector = "a, button, input, h1, h2, p, li, dd, td, th, small, strong, .slot, .pile, .reserve, .qr, img";
  const faults = [];
  if (page.scrollWidth > innerWidth) faults.push(["wider than the screen"]);
  if (mustFit && page.scrollHeight > innerHeight + 1) faults.push(["taller than the screen", page.scrollHeight]);
  for (const part of [...root.querySelectorAll(selector)].filter(shown)) {
    part.scrollIntoView({ block: "center" });
    const { left, right, top, width, height } = part.getClientRects()[0] ?? {};
    if (!width || !height) continue;
    const fault = (kind) => faults.push([kind, part.outerHTML.replace(/<svg.*?<\/svg>/gs, "").slice(0, 110)]);
    const place = part.matches(".slot, .pile, .reserve, input");
    const above = document.elementFromPoint(left + width / 2, Math.max(0, Math.min(top + height / 2, innerHeight - 1)));
    if (left < -0.5 || right > innerWidth + 0.5) fault("off the screen");
    else if (!place && part.clientWidth && part.scrollWidth > part.clientWidth + 2) fault("cut at the side");
    else if (!place && part.matches("a, button, p") && part.clientHeight && part.scrollHeight > part.clientHeight + 4)
      fault("cut below");
    else if (part.matches(".table :is(button, .slot), .bar button") && Math.min(width, height) < 43.9)
      fault("too small");
    else if (above && !part.contains(above) && !above.contains(part))
      fault(`covered by ${above.className || above.tagName}`);
  }
  scrollTo(0, 0);
  root.scrollTo(0, 0);
  return faults;
};
