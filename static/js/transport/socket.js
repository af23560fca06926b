/** @import { Command, Link, Listener } from "../types.js" */

import { reach } from "./site.js";

const FIRST_RETRY_MS = 300;
const LAST_RETRY_MS = 8000;
const CONNECT_MS = 10000;
const PONG_MS = 4000;
const STALL_MS = 1500;
const TIMED_OUT = -1;
const LEFT = 1000;
const GAVE_UP = 4000; // any other code tells the opponent that the connection was lost

/** @type {Record<number, Link>} */
const CLOSED = { 4401: "no_key", 4404: "gone", 4409: "superseded", 4429: "too_much" };

/** A connection that mends itself, unless the server has said that it should not. */
export class Socket {
  /** @type {WebSocket | null} */
  #ws = null;
  /** @type {Link} */
  #link = "connecting";
  #failures = 0;
  #sent = 0;
  #timer = 0; // the next ping, or the next attempt
  #deadline = 0;
  #renewed = false;
  #everOpened = false;
  #stall = 0;
  /** @type {{text: string, due: number}[]} */
  #held = [];
  /** How long a move waits before it is sent, in milliseconds, to even out the players' links. */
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
      if (this.#link === "lost" || this.#link === "blocked") this.connect();
      else if (this.#link === "open") this.#ping();
    };
    document.addEventListener("visibilitychange", wake, { signal });
    addEventListener("online", wake, { signal });
    addEventListener("offline", () => this.#link === "open" && this.#ping(), { signal });
    addEventListener("pageshow", (event) => event.persisted && wake(), { signal });
    addEventListener("pagehide", () => this.#link === "open" && this.#closed(0, LEFT), { signal });
    signal.addEventListener("abort", () => this.#drop(LEFT));
    this.connect();
  }

  /** @param {boolean} [takeSeat] */
  connect(takeSeat = false) {
    this.#drop(GAVE_UP);
    if (this.signal.aborted) return;
    const query = new URLSearchParams(this.query);
    if (takeSeat) query.delete("watch");
    if (this.#link === "lost") query.set("again", "1");
    if (this.#link === "open") this.#link = "connecting";
    const ws = new WebSocket(`${location.origin.replace("http", "ws")}${this.path}?${query}`);
    this.#ws = ws;
    this.#deadline = setTimeout(() => this.#closed(TIMED_OUT), CONNECT_MS);
    ws.onopen = () => {
      this.#everOpened = true;
    };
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
   * @param {boolean} timedOut
   */
  async #retry(timedOut) {
    const [before, answers] = [this.#timer, this.#failures === 1 && !timedOut ? true : await reach()];
    if (this.#ws || this.#timer !== before) return;
    if (answers && !this.#everOpened && (timedOut || this.#failures > 2)) {
      this.#link = "blocked";
      this.listener.link("blocked");
    }
    if (answers) this.connect();
    else this.#timer = setTimeout(() => this.#retry(false), 1000);
  }

  /** @param {any} message */
  #heard(message) {
    clearTimeout(this.#deadline);
    this.#deadline = 0;
    this.#failures = 0;
    this.#renewed = false;
    this.#endStall();
    // From now on it returns to its own seat, and never falls into one that has come free.
    if (this.query.watch) this.query.watch = "1";
    if (message.type !== "pong") this.listener.message(message);
    if (this.#link === "open") return;
    this.#link = "open";
    this.listener.link("open");
    this.#ping();
  }

  #ping() {
    const { hurried } = this.listener;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#ping(), hurried ? (hurried() ? 2000 : 5000) : 15000);
    if (this.#deadline) return;
    this.send({ type: "ping", nudges: true });
    this.#deadline = setTimeout(() => this.#closed(0), PONG_MS);
  }

  /** @type {(code: number, ours?: number) => void} */
  #closed(code, ours = GAVE_UP) {
    this.#drop(ours);
    if (CLOSED[code] === "no_key" && !this.#renewed) {
      // A page that was kept, or left open, may have outlived its cookie.
      this.#renewed = true;
      reach().then(() => this.connect());
      return;
    }
    this.#link = CLOSED[code] ?? (this.#link === "blocked" ? "blocked" : "lost");
    const most = this.#link === "too_much" ? LAST_RETRY_MS : FIRST_RETRY_MS * 2 ** this.#failures++;
    if (!CLOSED[code] || this.#link === "too_much") {
      const wait = Math.min(most, LAST_RETRY_MS) * (0.5 + Math.random() / 2);
      this.#timer = setTimeout(() => this.#retry(code === TIMED_OUT), wait);
    }
    this.listener.link(this.#link);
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
