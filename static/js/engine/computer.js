// The three computer players: the twin of computer.py, chains.py and judgement.py. Each takes a view and nothing else.

/** @import { Card, ComputerView } from "../types.js" */
/** @typedef {{card: Card, pile: number, rest: Card[], tops: Card[]}} Choice With the hand and the centre it leaves. */

import { fits, PACK, rankOf, withSide } from "./cards.js";
import { numbers } from "./numbers.js";

/** @type {(values: number[]) => number} */
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @type {(ranks: number[]) => number[]} */
const around = (ranks) => [...new Set(ranks.flatMap((rank) => [(rank + 12) % 13, (rank + 1) % 13]))];

/** @type {(hand: (Card | null)[], centre: Card[]) => Choice[]} */
function choices(hand, centre) {
  const cards = hand.filter((card) => card !== null);
  return cards.flatMap((card) =>
    [0, 1]
      .filter((pile) => fits(card, centre[pile]))
      .map((pile) => ({
        card,
        pile,
        rest: cards.filter((other) => other !== card),
        tops: withSide(centre, pile, card),
      })),
  );
}

/** @type {(choice: Choice) => number} How many cards can follow it. */
const chainAfter = ({ rest, tops }) => Math.max(0, ...choices(rest, tops).map((next) => 1 + chainAfter(next)));

/** @type {(view: ComputerView, choice: Choice) => number} */
function medium(_view, choice) {
  const { card, rest, tops } = choice;
  const chain = chainAfter(choice);
  const twins = rest.filter((other) => rankOf(other) === rankOf(card)).length;
  const openings = PACK.filter((other) => !rest.includes(other) && tops.some((top) => fits(other, top))).length;
  return (chain ? 100 : 0) + chain + twins - openings / 4;
}

/** @param {ComputerView} view How likely each unseen rank is in the other hand, by the chances it let pass. */
function opponentOdds({ recent, centre }) {
  const { passed, oneOfSeveral, drawn } = numbers.hard;
  let odds = Array(13).fill(1);
  /** @type {(tops: Card[], factor: number) => void} */
  const doubt = (tops, factor) => {
    for (const rank of around(tops.map(rankOf))) odds[rank] *= factor;
  };
  let before = "";
  for (const { kind, tops } of recent) {
    if (kind === "theirs") {
      doubt(tops, oneOfSeveral);
      odds = odds.map((odd) => odd + (1 - odd) * drawn);
    } else if (kind === "flip" || before === "mine") doubt(tops, passed);
    before = kind;
  }
  if (before === "mine") doubt(centre, passed);
  return odds;
}

/** @type {(view: ComputerView, choice: Choice) => number} */
function hard(view, choice) {
  const { card, pile, rest } = choice;
  const ranks = rest.map(rankOf);
  const [here, there] = [card, view.centre[1 - pile]].map(rankOf);
  const unseen = Array(13).fill(4);
  for (const known of [card, ...rest, ...view.seen]) unseen[rankOf(known)]--;
  const likely = opponentOdds(view).map((odd, rank) => odd * unseen[rank]);
  /** @typedef {(among: number[]) => number} Measure */
  /** @type {Measure} */
  const plenty = (among) => sum(among.map((rank) => unseen[rank])) / sum(unseen);
  /** @type {Measure} */
  const share = (among) => sum(among.map((rank) => likely[rank])) / sum(likely);
  /** @type {Measure} */
  const holds = (among) => 1 - (1 - share(among)) ** view.opponentHolds;
  const reach = around(ranks);
  /** @type {(rank: number, helps: boolean) => number} */
  const reply = (rank, helps) => holds(around([rank]).filter((each) => reach.includes(each) === helps));
  const chain = chainAfter(choice);
  const open = around([here, there]);
  const [followsHere, followsThere, late] = [reach.includes(here), reach.includes(there), !view.deck].map(Number);
  const features = [
    chain,
    Number(chain > 0),
    followsHere,
    followsThere,
    holds(open),
    share(open) * view.opponentHolds,
    chain * (1 - holds(open)),
    reply(here, true),
    reply(there, true),
    followsHere * reply(here, false),
    followsThere * reply(there, false),
    ranks.filter((rank) => rank === here).length,
    reach.length / 2,
    plenty(reach) * 6,
    reach.filter((rank) => ranks.includes(rank)).length / 2,
    plenty([here]) * 13,
    plenty(around([here])) * 6,
    late * chain,
    late * holds(open),
    (late * reach.length) / 2,
  ];
  return Math.round(sum(features.map((value, index) => value * numbers.hard.weights[index])) * 1e9);
}

/** @type {(level: string, view: ComputerView) => Choice} The first of the best. There must be a card that fits. */
export function choose(level, view) {
  const options = choices(view.hand, view.centre);
  if (level === "gentle" || level === "easy") return options[0];
  const merits = options.map((choice) => (level === "hard" ? hard : medium)(view, choice));
  return options[merits.indexOf(Math.max(...merits))];
}
