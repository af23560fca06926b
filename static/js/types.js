/**
 * @typedef {string} Card A rank and a suit, or "??" for a hidden card.
 * @typedef {(Card | null)[]} Hand
 * @typedef {"waiting" | "countdown" | "playing" | "paused" | "finished"} Phase
 * @typedef {{hand: Hand, deck: number, ready: boolean, connected: boolean, wants_deal: boolean, away?: string,
 *   stalled?: boolean, vacant?: boolean, newcomer?: boolean}} Player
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
 * @property {{seat: number, cards: number}} [head_start]
 * @property {number[]} [dealt]
 * @property {boolean} [won_twice]
 * @property {boolean} [fumbled]
 * @property {number} [pauses]
 * @property {PausedBy} [paused_by]
 * @property {(number | null)[]} [clocks]
 * @property {string} [forfeit_reason]
 * @property {boolean} [unkept] From the page's own transport: the browser will not keep this game.
 * @property {string} [caption] From the lesson.
 *
 * @typedef {{type: string, round?: number, card?: Card, pile?: number | null, flips?: number, seat?: number,
 *   level?: string, pace_ms?: number | null, why?: string, on?: boolean, reaction?: string}} Command
 *
 * @typedef {"connecting" | "open" | "lost" | "no_key" | "gone" | "superseded" | "too_much" | "blocked"} Connection
 *
 * @typedef {object} Listener
 * @property {(message: any) => void} message
 * @property {(connection: Connection) => void} connection
 * @property {(stalled: boolean) => void} [stall]
 * @property {() => boolean} [hurried] Whether a dead connection must be noticed quickly.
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
 * @typedef {"computer" | "local" | "lesson" | "challenge" | "daily" | "friends" | "strangers" | "match"} Kind
 * @typedef {{level: string, clearWins: number, losses: number}} Run The latest rounds in a row at one level.
 *
 * @typedef {object} Viewer Who is looking at a table, and all that their page knows besides its state.
 * @property {Kind} kind
 * @property {Connection} connection
 * @property {boolean} stalled The server has not answered this page for a while.
 * @property {boolean} offline The site cannot be reached.
 * @property {string[]} names By seat. Empty for someone with no name, or one that this viewer may not see.
 * @property {string} watch Why they have no seat, if they once had one or asked to watch.
 * @property {number[]} roundTrips By seat, in milliseconds, as the server measures them.
 * @property {boolean} firstVisit They have never played here.
 * @property {boolean} turned On one device, the top hand faces its player.
 * @property {boolean} muted They want no reactions.
 * @property {boolean} trayOpen The reactions to choose from are showing.
 * @property {boolean} keptGame They left a game against the computer to meet this stranger.
 * @property {boolean} newDay This daily deal is no longer today's.
 * @property {Connection | "alone" | ""} search How their search for a stranger is going, if there is one.
 * @property {boolean} choosesLevel
 * @property {boolean} nudged Somebody has overlooked a card.
 * @property {boolean} hurry The clock in play is in its last seconds.
 * @property {string} notice A passing remark, which comes before the status.
 * @property {string} advice It stays for the rest of the round.
 * @property {string[]} news Of a finished round: a new best, the next pace.
 * @property {boolean} fumbled This page has seen many cards pressed in this round that did not fit.
 * @property {Run} run
 * @property {boolean} dailyDue The daily deal has been neither played nor suggested today.
 * @property {boolean} nameDue They have never been asked for a name.
 * @property {string[]} declined The names of the offers that they have turned down at this table.
 * @property {boolean} answered They have answered an offer in this result.
 *
 * @typedef {object} Presentation All that the page says and offers, apart from the cards.
 * @property {string} status
 * @property {boolean} urgent
 * @property {string} title News for the tab's title, if there is any.
 * @property {Side[]} sides The bottom one first.
 * @property {string} level
 * @property {string} search
 * @property {string} request For a new deal or a rematch.
 * @property {Result | null} result
 * @property {Offer | null} offer
 * @property {Parts} parts
 *
 * @typedef {{name: string, detail: string, presence?: "here" | "away"}} Side
 * @typedef {{outcome: string, won: boolean, detail: string, news: string, next: string}} Result
 * @typedef {{name: string, text: string, accept: string, level?: string}} Offer
 * @typedef {Partial<Record<Part, boolean | {pressed: boolean, disabled?: boolean}>>} Parts Any other is hidden.
 *
 * @typedef {"ready" | "ready-top" | "flip" | "pause" | "countdown" | "learn" | "tip" | "turn" | "skip-lesson"
 *   | "new-deal" | "deal-afresh" | "resign" | "strict" | "strict-in-menu" | "strict-told" | "head-start"
 *   | "level" | "levels" | "level-gentle" | "level-easy" | "level-medium" | "level-hard" | "level-match"
 *   | "play-here" | "reload" | "new-game" | "play-computer"
 *   | "search" | "search-computer" | "search-friend" | "seek-again" | "kept-game"
 *   | "daily-title" | "daily-late" | "today-instead" | "to-party"
 *   | "room-open" | "share" | "invitation" | "computer-meanwhile" | "free-seat" | "handover" | "leave"
 *   | "reactions" | "tray" | "request" | "agree"
 *   | "take-seat" | "ask-for-seat" | "own-room" | "why-moved" | "why-freed" | "why-given" | "why-left" | "why-taken"
 *   | "result" | "rematch" | "not-now" | "invite-another" | "next-stranger" | "after-lesson" | "result-to-party"
 *   | "share-time" | "share-result" | "today-next" | "replay" | "challenge"
 *   | "offer" | "accept-offer" | "accept-level" | "offer-daily" | "ask-name"} Part
 *
 * @typedef {{state: [State | null, State], message: [any], connection: [Connection], draw: [Presentation],
 *   prefs: [boolean], network: [boolean], release: [], outdated: [], uploaded: [], dialog: [string],
 *   review: [boolean], documents: []}} Events
 *
 * @typedef {{hands: Hand[], decks: Card[][], centre: Card[][], reserves: Card[][]}} Position
 * @typedef {(cards: Card[]) => Card[]} Shuffle
 * @typedef {{shuffle: Shuffle, countdown: number, position?: Position}} Dealer With a position, every deal is that one.
 * @typedef {{level: string, pace_ms?: number}} Opponent
 *
 * @typedef {{hand: Hand, centre: Card[], deck: number, opponentHolds: number, seen: Card[],
 *   recent: {kind: string, tops: Card[]}[]}} ComputerView
 */

export {};
