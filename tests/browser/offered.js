// Draws each presentation into the page, and lists what a player could not see or press.

// biome-ignore lint/correctness/noUnusedVariables: the test evaluates this file in the page and calls the function.
async function unreachable(presentations) {
  const { draw } = await import("/static/js/ui/draw.js");
  const app = document.querySelector("#app");
  const menu = app.querySelector("#menu");

  function isHit(element, within = element) {
    element.scrollIntoView({ block: "nearest" });
    const { left, right, top, width, height } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(left + width / 2, top + height / 2);
    return left >= 0 && right <= innerWidth && width >= 24 && height >= 24 && within.contains(hit);
  }

  /** A note waits behind the one before it, and has no control but its own Close. */
  const controlsOf = (part) =>
    part.matches("a, button")
      ? [part]
      : [...part.querySelectorAll(":is(a, button, input):not([hidden], [data-closes])")];

  function faultsOf(name) {
    const parts = [...app.querySelectorAll(`[data-part="${name}"]`)];
    if (!parts.length) return [`${name} is not in the page`];
    return parts.flatMap((part) => {
      const dialog = part.closest("dialog");
      dialog?.showModal();
      const missed = controlsOf(part).filter((control) => !control.closest("[hidden]") && !isHit(control));
      dialog?.close();
      return missed.map((control) => `${name}: “${control.textContent.trim()}” cannot be pressed`);
    });
  }

  const faults = {};
  menu.close();
  for (const presentation of presentations) {
    draw(app, presentation);
    const found = Object.keys(presentation.parts).flatMap(faultsOf);
    const places = presentation.parts.invitation ? [] : [...app.querySelectorAll(".slot, .pile")];
    if (!places.every((place) => isHit(place, place.parentElement))) found.push("a card or a pile is covered");
    for (const fault of found) faults[fault] ??= Object.keys(presentation.parts).join(" ");
  }
  return faults;
}
