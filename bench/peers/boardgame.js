// Speed for boardgame.io, with the same life cycle and the same view: `node boardgame.js PORT [STORE]`.
// STORE is `files`, or the address of a PostgreSQL database. Without it, games are kept in memory.

import { randomBytes } from "node:crypto";
import { PostgresStore } from "bgio-postgres";
import { ActivePlayers, INVALID_MOVE } from "boardgame.io/dist/cjs/core.js";
import { FlatFile, Server } from "boardgame.io/dist/cjs/server.js";

/**
 * @typedef {{hand: (string | null)[], deck: string[], ready: boolean, wants_deal: boolean}} Player
 * @typedef {{round: number, phase: string, flips: number, winner: number | null, last: object | null,
 *   players: Player[], centre: string[][], reserves: string[][]}} Table
 * @typedef {{Shuffle: (cards: string[]) => string[]}} Random
 * @typedef {{G: Table, playerID: string, random: Random}} Context
 */

const RANKS = "A23456789TJQK";
const PACK = [...RANKS].flatMap((rank) => [..."CDHS"].map((suit) => rank + suit));

/** @type {(card: string | null, top: string) => boolean} */
const fits = (card, top) => card !== null && [1, 12].includes(Math.abs(RANKS.indexOf(card[0]) - RANKS.indexOf(top[0])));
/** @type {(table: Table) => string[]} */
const tops = ({ centre }) => centre.map((pile) => pile[pile.length - 1]);
/** @type {(table: Table, cards: string[]) => boolean} */
const usable = ({ players }, cards) => players.some(({ hand }) => hand.some((h) => cards.some((c) => fits(h, c))));

/** @type {(random: Random, round: number) => Table} */
function deal(random, round) {
  const cards = random.Shuffle(PACK);
  const player = () => ({ hand: cards.splice(0, 5), deck: cards.splice(0, 15), ready: false, wants_deal: false });
  const players = [player(), player()];
  const centre = [cards.splice(0, 1), cards.splice(0, 1)];
  const reserves = [cards.splice(0, 5), cards];
  return { round, phase: "waiting", flips: 0, winner: null, last: null, players, centre, reserves };
}

/** @param {Table} G */
function checkDraw(G) {
  if (!usable(G, tops(G)) && !usable(G, [...G.centre, ...G.reserves].flat())) G.phase = "finished";
}

/** @type {Record<string, (context: Context, command: {card: string, flips: number}) => unknown>} */
const moves = {
  ready({ G, playerID }) {
    G.players[+playerID].ready = true;
    if (G.players.every(({ ready }) => ready)) G.phase = "playing";
  },
  play({ G, playerID }, { card }) {
    const { hand, deck } = G.players[+playerID];
    const pile = tops(G).findIndex((top) => fits(card, top));
    if (G.phase !== "playing" || pile < 0 || !hand.includes(card)) return INVALID_MOVE;
    hand[hand.indexOf(card)] = deck.pop() ?? null;
    G.centre[pile].push(card);
    G.last = { type: "play", seat: +playerID, card, pile };
    if (hand.some(Boolean)) checkDraw(G);
    else Object.assign(G, { phase: "finished", winner: +playerID });
  },
  flip({ G, playerID, random }, { flips }) {
    if (G.phase !== "playing" || flips !== G.flips || usable(G, tops(G))) return INVALID_MOVE;
    if (G.reserves.some((reserve) => !reserve.length)) {
      const cards = random.Shuffle([...G.centre.map((pile) => pile.splice(0, pile.length - 1)), ...G.reserves].flat());
      G.reserves = [cards.splice(0, Math.ceil(cards.length / 2)), cards];
    }
    for (const pile of [0, 1]) G.centre[pile].push(...G.reserves[pile].splice(-1));
    G.flips++;
    G.last = { type: "flip", seat: +playerID };
    checkDraw(G);
  },
  new_deal({ G, playerID, random }) {
    if (G.players[1 - +playerID].wants_deal) return deal(random, G.round + 1);
    G.players[+playerID].wants_deal = true;
  },
};

const speed = {
  name: "speed",
  disableUndo: true,
  setup: (/** @type {Context} */ { random }) => deal(random, 1),
  turn: { activePlayers: ActivePlayers.ALL },
  moves: Object.fromEntries(Object.entries(moves).map(([name, move]) => [name, { move, ignoreStaleStateID: true }])),
  playerView: (/** @type {Context} */ { G, playerID }) => ({
    ...G,
    seat: +playerID,
    centre: tops(G),
    reserves: G.reserves.map(({ length }) => length),
    blocked: !usable(G, tops(G)),
    players: G.players.map((player, seat) => ({
      ...player,
      hand: player.hand.map((card) => card && (seat === +playerID ? card : "??")),
      deck: player.deck.length,
    })),
  }),
};

// Its cheapest way to the same visit: a ready-made page of the site's size, and a match made by its first socket.
const page = randomBytes(8000);
// node-persist is held at 3.1.0. Later versions queue each write for up to a second, and every move waits for that.
const [port, store] = process.argv.slice(2);
const db = store === "files" ? new FlatFile({ dir: "games" }) : store && new PostgresStore(store, { logging: false });
if (db) await db.connect(); // `run` would do this, but listens on every address.
const { app } = Server({ games: [speed], origins: [], db });
app.use((/** @type {any} */ context) => {
  if (context.method === "POST") context.redirect(`/r/${randomBytes(8).toString("hex")}/`);
  else context.body = page;
});
app.listen(Number(port), "127.0.0.1");
