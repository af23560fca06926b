// A table that belongs to a party: a match, or the computer while one waits.

import { one } from "../dom.js";
import { followParty } from "./follow.js";

const RESULT_MS = 3500;

const party = one(document, "[data-party]").dataset.party ?? "";
const table = one(document, ".table");
const back = () => location.replace(party);
let wasRunning = false;

followParty(party, {}, ({ finished }) => {
  if (finished && wasRunning && !table.dataset.socket) back();
  wasRunning = !finished;
});

if (table.dataset.socket) {
  let timer = 0;
  new MutationObserver(() => {
    const drawn = table.dataset.ended === "draw";
    one(table, "[data-redeal]").hidden = !drawn;
    clearTimeout(timer);
    // Not from under someone who is reading the replay.
    function leave() {
      if (table.isConnected) back();
      else timer = setTimeout(leave, RESULT_MS);
    }
    if (table.dataset.ended && !drawn) timer = setTimeout(leave, RESULT_MS);
  }).observe(table, { attributeFilter: ["data-ended"] });
}
