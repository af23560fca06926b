/** @import { Command, Connection, Listener } from "../types.js" */

import { reach } from "./site.js";

const FIRST_RETRY_MS = 300;
const LAST_RETRY_MS = 8000;
const CONNECT_MS = 10000;
const PING_IN_PLAY_MS = 2000;
const PING_AT_TABLE_MS = 5000;
const PING_WAITING_MS = 15000;
const PONG_MS = 4000;
const STALL_MS = 1500;
const BLOCKED_AFTER = 3; // unanswered attempts; one that times out counts for them all
const ASK_AGAIN_MS = 1000;
const TIMED_OUT = -1;
const LEFT = 1000;
const GAVE_UP = 4000; // any other code tells the opponent that the connection was lost

/** @type {Record<number, Connection>} */
const CLOSED = { 4401: "no_key", 4404: "gone", 4409: "superseded", 4429: "too_much" };

/** A connection that mends itself, unless the server has said that it should not. */
export class Socket {
  /** @type {WebSocket | null} */
  #ws = null;
  /** @type {Connection} */
  #connection = "connecting";
  #failures = 0;
  #sent = 0;
  #timer = 0; // the next ping, or the next attempt
  #deadline = 0;
  #renewed = false;
  /** Attempts in a row that the site never answered, though it answered by HTTP before and after each. */
  #unanswered = 0;
  #stall = 0;
  /** @type {{text: string, due: number}[]} */
  #held = [];
  /** How long a move waits before it is sent, in milliseconds, to even out the players' round trips. */
  hold = 0;

  /**
   * @param {string} path
   * @param {Record<string, string>} query For the first connection.
   * @param {Listener} listener
   * @param {AbortSignal} signal
   */
  constructor(path, query, listener, signal) {
    this.path = path;
    this.query = query;
    this.signal = signal;
    this.listener = listener;
    const wake = () => {
      if (document.hidden) return;
      if (this.#connection === "lost" || this.#connection === "blocked") this.#retry();
      else if (this.#connection === "open") this.#ping();
    };
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    addEventListener("offline", () => this.#connection === "open" && this.#ping(), { signal });
    addEventListener("pageshow", (event) => event.persisted && wake(), { signal });
    addEventListener("pagehide", () => this.#connection === "open" && this.#closed(0, LEFT), { signal });
    signal.addEventListener("abort", () => this.#drop(LEFT));
    this.connect();
  }

  /** @param {boolean} [takeSeat] */
  connect(takeSeat = false) {
    this.#drop(GAVE_UP);
    if (this.signal.aborted) return;
    const query = new URLSearchParams(this.query);
    if (takeSeat) query.delete("watch");
    if (this.#connection === "lost" || this.#connection === "blocked") query.set("again", "1");
    if (this.#connection === "open") this.#connection = "connecting";
    const ws = new WebSocket(`${location.origin.replace("http", "ws")}${this.path}?${query}`);
    this.#ws = ws;
    this.#deadline = setTimeout(() => this.#closed(TIMED_OUT), CONNECT_MS);
    ws.onmessage = ({ data }) => this.#heard(JSON.parse(data));
    ws.onclose = ({ code }) => this.#closed(code);
  }

  /**
   * Returns the command's id. With no connection nothing is sent, now or later.
   * @param {Command} command
   */
  send(command) {
    const id = `c${++this.#sent}`;
    const wait = command.type === "play" || command.type === "flip" ? this.hold : 0;
    this.#held.push({ text: JSON.stringify({ ...command, id }), due: performance.now() + wait });
    if (this.#held.length === 1) this.#sendDue();
    return id;
  }

  /** Other commands wait only behind a held move, so that the order is kept. */
  #sendDue() {
    while (this.#held.length && this.#held[0].due <= performance.now() + 1) {
      const text = this.#held.shift()?.text ?? "";
      if (this.#ws?.readyState !== WebSocket.OPEN) continue;
      this.#ws.send(text);
      this.#stall ||= setTimeout(() => this.listener.stall?.(true), STALL_MS);
    }
    if (this.#held.length) setTimeout(() => this.#sendDue(), this.#held[0].due - performance.now());
  }

  /**
   * Ask by HTTP first. That tells a network that blocks sockets from one that is down, and Firefox would hold each
   * new socket back for longer after every one that failed.
   */
  async #retry() {
    clearTimeout(this.#timer);
    const answers = await reach();
    if (this.#ws || this.signal.aborted) return;
    if (!answers) this.#unanswered = 0;
    if (this.#unanswered >= BLOCKED_AFTER) this.#report("blocked");
    else if (this.#connection === "blocked") this.#report("lost");
    clearTimeout(this.#timer);
    if (answers) this.connect();
    else this.#timer = setTimeout(() => this.#retry(), ASK_AGAIN_MS);
  }

  /** @param {Connection} connection */
  #report(connection) {
    this.#connection = connection;
    this.listener.connection(connection);
  }

  /** @param {any} message */
  #heard(message) {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    this.#failures = 0;
    this.#unanswered = 0;
    this.#renewed = false;
    this.#endStall();
    // From now on it returns to its own seat, and never falls into one that has come free.
    if (this.query.watch) this.query.watch = "1";
    if (message.type !== "pong") this.listener.message(message);
    if (this.#connection === "open") return;
    this.#report("open");
    this.#ping();
  }

  #ping() {
    const { hurried } = this.listener;
    let interval = PING_WAITING_MS;
    if (hurried) interval = hurried() ? PING_IN_PLAY_MS : PING_AT_TABLE_MS;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ping(), interval);
    if (this.#deadline) return;
    this.send({ type: "ping" });
    this.#deadline = setTimeout(() => this.#closed(0), PONG_MS);
  }

  /** @type {(code: number, ours?: number) => void} */
  #closed(code, ours = GAVE_UP) {
    this.#drop(ours);
    // The site's own close codes are answers too.
    if (this.#connection !== "open" && code < GAVE_UP) this.#unanswered += code === TIMED_OUT ? BLOCKED_AFTER : 1;
    if (CLOSED[code] === "no_key" && !this.#renewed) {
      // A page that was kept, or left open, may have outlived its cookie.
      this.#renewed = true;
      reach().then(() => this.connect());
      return;
    }
    this.#connection = CLOSED[code] ?? (this.#connection === "blocked" ? "blocked" : "lost");
    const most = this.#connection === "too_much" ? LAST_RETRY_MS : FIRST_RETRY_MS * 2 ** this.#failures++;
    if (!CLOSED[code] || this.#connection === "too_much") {
      const wait = Math.min(most, LAST_RETRY_MS) * (0.5 + Math.random() / 2);
      this.#timer = setTimeout(() => this.#retry(), wait);
    }
    this.listener.connection(this.#connection);
  }

  #endStall() {
    clearTimeout(this.#stall);
    this.#stall = 0;
    this.listener.stall?.(false);
  }

  /** @param {number} code */
  #drop(code) {
    this.#held = [];
    clearTimeout(this.#stall);
    clearTimeout(this.#timer);
    clearTimeout(this.#deadline);
    if (!this.#ws) return;
    this.#ws.onmessage = this.#ws.onclose = null;
    this.#ws.close(code);
    this.#ws = null;
  }
}
