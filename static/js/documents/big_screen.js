// On a party's big screen every name is shown whole: one that is too long for its line is made smaller.

import { all } from "../dom.js";

const SMALLEST_PX = 12;

export function fitNames() {
  const names = all(document, ".screen :is(li, span) > bdi");
  for (const name of names) name.style.fontSize = "";
  // All are measured before any is changed, so that the page is laid out once.
  const sizes = names.map((name) => {
    const share = (name.clientWidth - 2) / name.scrollWidth;
    const fitting = Math.floor(Number.parseFloat(getComputedStyle(name).fontSize) * share);
    return name.scrollWidth > name.clientWidth ? `${Math.max(fitting, SMALLEST_PX)}px` : "";
  });
  names.forEach((name, index) => {
    name.style.fontSize = sizes[index];
  });
}
