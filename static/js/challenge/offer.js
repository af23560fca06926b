// Challenge a friend, in a solo round's result: its sheet asks for the link of the round that has just ended.

import { onHtmx } from "../documents/htmx.js";
import { on } from "../events.js";

let replay = "";

on("state", (_before, state) => {
  replay = state.replay ?? "";
});
onHtmx("configRequest", ({ parameters }, sheet) => {
  if (sheet.matches("#challenge > .sheet")) parameters.replay = replay;
});
