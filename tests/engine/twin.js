// Drives the page's engine for test_twin.py: a line of JSON in, a line of JSON out.

import { createInterface } from "node:readline";
import { fits, PACK } from "../../static/js/engine/cards.js";
import { apply, newTable, nextDue } from "../../static/js/engine/lifecycle.js";
import { numbers } from "../../static/js/engine/numbers.js";
import { afterRound, missed } from "../../static/js/engine/people.js";
import { blocked, deal, tops } from "../../static/js/engine/rules.js";
import { saveOf, tableOf } from "../../static/js/engine/saves.js";
import { view } from "../../static/js/engine/view.js";

const answer = (result, now) => (typeof result === "string" ? result : view(result, now));

/** Follow a game that Python played. */
function follow({ mode, position, countdown, steps }) {
  let table = newTable(mode, position);
  const answers = steps.map(({ command, now, shuffled }) => {
    const result = apply(table, command, now, { countdown, shuffle: () => shuffled });
    if (typeof result !== "string") table = result;
    return answer(result, now);
  });
  return { answers, save: saveOf(table), reopened: view(tableOf(saveOf(table)), 0) };
}

/** Play a game for Python to follow. */
function lead({ seed, mode, level }) {
  const below = (count) => {
    seed = (seed * 48271) % 2147483647;
    return seed % count;
  };
  let shuffled = null;
  function shuffle(cards) {
    const left = [...cards];
    shuffled = cards.map(() => left.splice(below(left.length), 1)[0]);
    return shuffled;
  }
  const position = deal(shuffle);
  let [table, now] = [newTable(mode, position), 0];
  const steps = [];
  function send(command) {
    shuffled = null;
    const result = apply(table, command, now, { countdown: 0, shuffle });
    if (typeof result !== "string") table = result;
    steps.push({ command, now, shuffled, answer: answer(result, now) });
  }
  send({ type: "level", level });
  send({ type: "ready" });
  while (table.phase !== "finished") {
    now += below(900);
    const held = (mode === "local" ? table.position.hands.flat() : table.position.hands[0]).filter(Boolean);
    const card = held.find((each) => tops(table.position).some((top) => fits(each, top))) ?? PACK[below(52)];
    if ((nextDue(table) ?? Infinity) <= now) send({ type: "tick" });
    else if (blocked(table.position)) send({ type: "flip", round: 1, flips: table.flips });
    else send({ type: "play", round: 1, card, pile: [null, null, 0, 1][below(4)] });
  }
  return { mode, position, countdown: 0, steps };
}

function opens({ save }) {
  try {
    return view(tableOf(save), 0);
  } catch {
    return "damaged";
  }
}

async function shuffles({ count }) {
  globalThis.crypto ??= (await import("node:crypto")).webcrypto;
  const { shuffle } = await import("../../static/js/random.js");
  return Array.from({ length: count }, () => shuffle(["a", "b", "c", "d"]).join(""));
}

const jobs = {
  follow,
  lead,
  opens,
  shuffles,
  numbers: ({ given }) => Object.assign(numbers, given),
  missed({ times }) {
    const all = [{}];
    for (const now of times) all.push(missed(all.at(-1), now));
    return all.slice(1);
  },
  matched: ({ pace, rounds, met, behind }) => afterRound({ pace, rounds }, met, behind),
};
for await (const line of createInterface({ input: process.stdin })) {
  const { job, ...rest } = JSON.parse(line);
  console.log(JSON.stringify(await jobs[job](rest)));
}
