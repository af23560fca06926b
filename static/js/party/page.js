// A party's own page. The server renders its parts, and pushes those that change.

import { all, one, reloadOnReturn, write } from "../dom.js";
import { token } from "../transport/site.js";
import { prepareLinks } from "../ui/share.js";
import { followParty } from "./follow.js";

const main = one(document, "[data-party]");
const { party = "", typed } = main.dataset;

function decorate() {
  const me = all(main, "[data-me]")[0]?.dataset.me;
  for (const row of all(main, "[data-member]")) row.classList.toggle("me", row.dataset.member === me);
  document.body.classList.toggle("started", !!main.querySelector("[data-started], [data-champion]"));
}

/** @param {{parts?: Record<string, string[]>, left?: Record<string, number[]>}} news */
function hear({ parts = {}, left = {} }) {
  for (const [name, [version, html]] of Object.entries(parts)) {
    const part = one(main, `[data-part=${name}]`);
    if (part.dataset.version === version) continue;
    part.dataset.version = version;
    part.innerHTML = html;
  }
  for (const [room, counts] of Object.entries(left)) {
    for (const [seat, count] of all(main, `[data-room="${room}"] b`).entries()) write(count, String(counts[seat]));
  }
  decorate();
}

main.addEventListener("submit", ({ target }) => {
  const field = /** @type {HTMLFormElement} */ (target).querySelector("[name=csrfmiddlewaretoken]");
  field?.setAttribute("value", token() || (main.dataset.token ?? ""));
});
main.addEventListener("focusin", ({ target }) => target instanceof HTMLInputElement && target.select());
if (typed) main.querySelector("#name")?.setAttribute("value", typed);
// A refused form is answered at its own address.
history.replaceState(null, "", party);
prepareLinks(document);
reloadOnReturn();
decorate();
followParty(party, { language: document.documentElement.lang }, hear, (link) => {
  if (link === "gone") location.reload();
  one(main, "[data-lost]").hidden = link === "open";
});
