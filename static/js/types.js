/**
 * @typedef {string} Card A rank and a suit, or "??" for a hidden card.
 * @typedef {(Card | null)[]} Hand
 * @typedef {"waiting" | "countdown" | "playing" | "paused" | "finished"} Phase
 * @typedef {{hand: Hand, deck: number, ready: boolean, connected: boolean, wants_deal: boolean, away?: string,
 *   stalled?: boolean}} Player
 * @typedef {{type: string, seat?: number, card?: Card, pile?: number}} Change
 * @typedef {{seat: number | null, why: string}} PausedBy
 *
 * @typedef {object} State What the transport last said: see docs/protocol.md.
 * @property {string | null} ack
 * @property {"online" | "computer" | "local"} mode
 * @property {number | null} seat
 * @property {number} round
 * @property {Phase} phase
 * @property {Card[]} centre
 * @property {number[]} reserves
 * @property {number} flips
 * @property {boolean} blocked
 * @property {number | null} winner
 * @property {Player[]} players
 * @property {Change | null} last
 * @property {string} [level]
 * @property {number} [pace_ms]
 * @property {string} [easiest]
 * @property {number} [starts_in_ms]
 * @property {number} [time_ms]
 * @property {string} [ended]
 * @property {string} [replay]
 * @property {"free" | "freeable"} [guest]
 * @property {string} [day]
 * @property {boolean} [damaged]
 * @property {boolean} [strict]
 * @property {boolean} [hidden_start]
 * @property {number} [pauses]
 * @property {PausedBy} [paused_by]
 * @property {(number | null)[]} [clocks]
 * @property {string} [forfeit_reason]
 * @property {boolean} [unkept] From the page's own transport: the browser will not keep this game.
 * @property {string} [caption] From the lesson.
 *
 * @typedef {{type: string, round?: number, card?: Card, pile?: number | null, flips?: number, seat?: number,
 *   level?: string, pace_ms?: number | null, why?: string, on?: boolean, reaction?: string, nudges?: boolean}} Command
 *
 * @typedef {"connecting" | "open" | "lost" | "no_key" | "gone" | "superseded" | "too_much" | "blocked"} Link
 *
 * @typedef {object} Listener
 * @property {(message: any) => void} message
 * @property {(link: Link) => void} link
 * @property {(stalled: boolean) => void} [stall]
 * @property {() => boolean} [hurried] Whether a dead link must be noticed quickly.
 *
 * @typedef {object} Transport Takes the protocol's commands, and gives its messages to a listener.
 * @property {(command: Command) => string} send Returns the command's id.
 * @property {(takeSeat?: boolean) => void} connect
 *
 * @typedef {object} Move A play that has been sent and not yet answered.
 * @property {string} id
 * @property {Card} card
 * @property {number | null} pile
 *
 * @typedef {object} Scene The cards to draw. In each pair the bottom player comes first.
 * @property {Hand[]} hands
 * @property {number[]} decks
 * @property {Card[]} centre
 * @property {number[]} reserves
 * @property {boolean} [dealt] These cards have just been dealt.
 * @property {boolean} [flipped] The centre cards have just come from the reserves.
 * @property {number} [mover] The side that a new centre card came from.
 *
 * @typedef {object} Picture Everything that the page shows.
 * @property {State | null} state With the unanswered moves applied.
 * @property {Link} link
 * @property {State | null} live The state while the link is open.
 * @property {State | null} own The live state, unless this page only watches.
 * @property {DOMStringMap} setup What the server said of this table when it made the page.
 * @property {boolean} stalled The server has not answered this page for a while.
 * @property {boolean} nudged Somebody has overlooked a card.
 * @property {string} advice It stays for the rest of the round.
 * @property {boolean} hurry The clock in play is in its last seconds.
 * @property {string} notice A passing remark, which comes before the status.
 * @property {string[]} news Of a finished round: a new best, the next pace.
 *
 * @typedef {Record<string, unknown>} Flags What the `data-when`, `-pressed` and `-enabled` attributes may name.
 * @typedef {{state: [State | null, State], message: [any], link: [Link], draw: [Picture, Flags], prefs: [boolean],
 *   network: [boolean], release: [], uploaded: [], dialog: [string], review: [boolean], documents: []}} Events
 *
 * @typedef {{hands: Hand[], decks: Card[][], centre: Card[][], reserves: Card[][]}} Position
 * @typedef {(cards: Card[]) => Card[]} Shuffle
 * @typedef {{shuffle: Shuffle, countdown: number, position?: Position}} Dealer With a position, every deal is that one.
 * @typedef {{level: string, pace_ms?: number}} Opponent
 *
 * @typedef {{mode: "computer" | "local", record: string, round: number, level: string, pace_ms: number | null,
 *   easiest: Opponent | null, clock: number, beat: number, pauses: number, played: boolean}} Kept
 * @typedef {Kept & {format: number, begun: boolean}} Save
 * @typedef {Kept & {position: Position, phase: Phase, flips: number, recycled: Card[], clockAt: number,
 *   ready: boolean[], last: Change, pausedBy?: PausedBy, damaged?: boolean}} Table
 *
 * @typedef {{hand: Hand, centre: Card[], deck: number, opponentHolds: number, seen: Card[],
 *   recent: {kind: string, tops: Card[]}[]}} ComputerView
 */

export {};
