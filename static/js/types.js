/**
 * @typedef {string} Card A rank and a suit, or "??" for a hidden card.
 * @typedef {(Card | null)[]} Hand
 * @typedef {{hand: Hand, deck: number, ready: boolean, connected: boolean, wants_deal: boolean}} Player
 *
 * @typedef {object} State What the server last said: see docs/protocol.md.
 * @property {number} seq
 * @property {string | null} ack
 * @property {"online" | "computer" | "local"} mode
 * @property {number | null} seat
 * @property {number} round
 * @property {"waiting" | "countdown" | "playing" | "paused" | "finished"} phase
 * @property {Card[]} centre
 * @property {number[]} reserves
 * @property {number} flips
 * @property {boolean} blocked
 * @property {number | null} winner
 * @property {Player[]} players
 * @property {{type: string, seat?: number} | null} last
 * @property {string} [level]
 * @property {number} [starts_in_ms]
 * @property {number} [time_ms]
 * @property {string} [replay]
 * @property {"free" | "freeable"} [guest]
 * @property {string} [day]
 * @property {boolean} [damaged]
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
 * @typedef {"connecting" | "open" | "lost" | "no_key" | "gone" | "superseded" | "too_much"} Link
 *
 * @typedef {object} Picture Everything that the page shows.
 * @property {State | null} state With the unanswered moves applied.
 * @property {Link} link
 * @property {number | null} delay The round trip in milliseconds.
 * @property {boolean} nudged Somebody has overlooked a card.
 * @property {string} notice A passing remark, which comes before the status.
 * @property {boolean} strangers
 */

export {};
