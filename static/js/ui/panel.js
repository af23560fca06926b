/** @import { Phase, Picture, State } from "../types.js" */

import { pop } from "../board/anim.js";
import { spokenName } from "../board/faces.js";
import { all, one, seconds, set, write } from "../dom.js";
import { sides, underWay } from "../predict.js";
import { pref } from "./prefs.js";
import { drawResult, outcome } from "./result.js";
import { holdScreen } from "./screen.js";
import { sound } from "./sound.js";
import { fill, note, playerName, status, subject, tip } from "./status.js";

export const LAST_SECONDS_MS = 10_000;
const ANNOUNCE_MS = 1500;
const TITLE = document.title;

/** Draws everything but the cards. */
export class Panel {
  #timers = { countdown: 0, announcing: 0, clocks: 0 };
  #tops = "";
  /** @type {Map<string, HTMLElement>} */
  #parts = new Map();
  trayOpen = false;

  /**
   * @param {HTMLElement} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.table = table;
    this.controls = new Map(all(document, "[data-do]").map((control) => [control.dataset.do, control]));
    this.whileOpen = all(document, "[data-while-open]");
    signal.addEventListener("abort", () => {
      Object.values(this.#timers).forEach(clearTimeout);
      holdScreen(table, false);
    });
  }

  /** @param {string} selector A part that only a room has is drawn on a spare element elsewhere. */
  part(selector) {
    if (!this.#parts.has(selector)) {
      this.#parts.set(selector, this.table.querySelector(selector) ?? document.createElement("p"));
    }
    return /** @type {HTMLElement} */ (this.#parts.get(selector));
  }

  /** @type {(picture: Picture, phase?: Phase) => void} */
  draw(picture, phase) {
    const { state, link, setup } = picture;
    const live = link === "open" ? state : null;
    const playing = live?.phase === "playing";
    for (const line of [".status", ".say .mirror"]) write(this.part(line), status(picture));
    this.part(".say").classList.toggle("urgent", Boolean(picture.notice || playing || (state && !live)));
    this.#drawControls(picture, live);
    if (drawResult(this.part(".result"), live, picture) && live) this.say(outcome(live, setup));
    this.#drawOverlays(picture, live);
    this.#drawCountdown(live);
    this.table.classList.toggle("blocked", playing && live.blocked);
    if (holdScreen(this.table, underWay(live)) && !document.querySelector("dialog[open]")) {
      this.table.focus({ preventScroll: true });
    }
    if (!state) return;
    if (!live) this.setClocks(null);
    set(this.table, "data-phase", phase);
    set(this.table, "data-ended", state.ended ?? "");
    this.#drawPlayers(picture, state);
    if (playing) this.#announce(state);
    else if (phase !== "finished") this.say("");
    const other = state.players[sides(state)[1]];
    const come = live?.mode === "online" && live.seat !== null && phase === "waiting" && other.connected;
    const arrival = "strangers" in setup ? gettext("Your opponent is here!") : gettext("Your friend is here!");
    if (setup.socket) write(one(document, "title"), come ? `${arrival} · Speed` : TITLE);
  }

  /** @param {string} text For a screen reader, in place of the pile tops. */
  say(text) {
    clearTimeout(this.#timers.announcing);
    this.#timers.announcing = 0;
    write(this.part(".announcer"), text);
  }

  /** @param {State | null} state Each clock is shown for its last ten seconds. */
  setClocks(state) {
    clearTimeout(this.#timers.clocks);
    const since = performance.now();
    const tick = () => {
      const lefts = (state ? sides(state) : [0, 1]).map(
        (seat) => (state?.clocks?.[seat] ?? Infinity) - (performance.now() - since),
      );
      lefts.forEach((left, side) => {
        const face = this.part(`.who.${side ? "top" : "bottom"} .clock`);
        if (face.toggleAttribute("hidden", left > LAST_SECONDS_MS)) return;
        const text = seconds(Math.max(0, Math.ceil(left / 1000)) * 1000, 0);
        if (!side && text !== face.textContent && state?.seat !== null) sound("tick");
        write(face, text);
      });
      const soonest = Math.min(...lefts);
      if (soonest < Infinity) this.#timers.clocks = setTimeout(tick, Math.max(200, soonest - LAST_SECONDS_MS));
    };
    tick();
  }

  /** @type {(picture: Picture, live: State | null) => void} */
  #drawControls({ link, setup, strict }, live) {
    const own = live?.seat === null ? null : live;
    const beforePlay = (own?.phase === "waiting" || own?.phase === "paused") && !own.damaged;
    const finished = own?.phase === "finished";
    const lesson = setup.mode === "lesson";
    const [me, other] = own ? sides(own).map((seat) => own.players[seat]) : [];
    const alone = own?.guest === "free";
    const shown = {
      ready: beforePlay,
      "ready-top": beforePlay,
      strict: beforePlay && (!setup.socket || own.phase === "waiting"),
      "strict-next": finished,
      learn: beforePlay && !pref("seen"),
      meanwhile: beforePlay && alone,
      flip: own?.phase === "playing",
      reconnect: link === "superseded",
      leave: link === "gone",
      repair: own?.damaged,
      "free-seat": own?.seat === 0 && own.guest === "freeable",
      "take-seat": live?.seat === null && live.guest === "free",
      "own-room": live?.seat === null && live.guest !== "free",
      "seek-again": !underWay(live),
      again: own && !lesson,
      "not-now": finished && (me.wants_deal || other.wants_deal),
      "try-match": finished && pref("easyLosses") >= 2 && own.easiest === "easy" && !own.pace_ms && !lesson,
      "share-time": finished && (own.winner === 0 || !own.day),
      replay: live?.replay,
      tray: own && other.connected && !finished && !pref("muted"),
      handover: own,
    };
    const pressed = { ready: me?.ready, "ready-top": other?.ready, again: me?.wants_deal, turn: pref("turned") };
    const enabled = {
      pause: underWay(own) && !lesson,
      resign: underWay(own) || own?.phase === "paused",
      "new-deal": own && !lesson,
      strict: !own?.hidden_start,
    };
    const control = (/** @type {string} */ name) => this.controls.get(name) ?? this.part("#none");
    for (const [name, on] of Object.entries(shown)) control(name).toggleAttribute("hidden", !on);
    for (const [name, on] of Object.entries({ ...pressed, strict, "strict-next": strict })) {
      set(control(name), "aria-pressed", !!on);
    }
    for (const [name, on] of Object.entries(enabled)) control(name).toggleAttribute("disabled", !on);
    for (const part of this.whileOpen) part.toggleAttribute("hidden", link === "gone");
    control("flip").classList.toggle("primary", !!own?.blocked);
    control("ready").classList.toggle("primary", !alone || me.ready);
    control("new-deal").classList.toggle("elsewhere", !!own?.damaged);
    set(control("tray"), "aria-expanded", this.trayOpen);
    if (live?.replay) set(control("replay"), "href", live.replay);
    for (const level of all(this.table, ".levels button")) {
      set(level, "aria-pressed", level.getAttribute("value") === (live?.pace_ms ? "match" : live?.level));
    }
  }

  /** @type {(picture: Picture, live: State | null) => void} One at a time lies over the opponent's hidden hand. */
  #drawOverlays(picture, live) {
    const own = live?.seat === null ? null : live;
    const [me, other] = own ? sides(own).map((seat) => own.players[seat]) : [];
    const finished = live?.phase === "finished";
    const asking = !finished && other?.connected && (me.wants_deal || other.wants_deal);
    const reacting = own?.mode === "online" && other.connected && (finished || this.trayOpen) && !pref("muted");
    const text = note(picture);
    const over = asking ? ".banner" : reacting ? ".tray" : text ? ".note-card" : "";
    const inviting = own?.guest === "free" && own.phase === "waiting" && !own.damaged;
    if (own && asking) {
      const asked = fill(gettext("%s asks for a new deal."), subject(own, sides(own)[1], picture.setup));
      if (other.wants_deal && this.part(".banner").hidden) this.say(asked);
      write(this.part(".banner p"), other.wants_deal ? asked : gettext("You asked for a new deal."));
      this.controls.get("agree")?.toggleAttribute("hidden", !other.wants_deal);
    }
    for (const each of [".banner", ".tray", ".note-card"]) this.part(each).toggleAttribute("hidden", each !== over);
    write(this.part(".note-card p"), text);
    this.part(".run").toggleAttribute("hidden", text !== tip());
    this.part(".inviting").toggleAttribute("hidden", !inviting);
    for (const [name, on] of Object.entries({ overlaid: over, "shows-link": inviting, "shows-result": finished })) {
      this.table.classList.toggle(name, !!on);
    }
  }

  /** @type {(picture: Picture, state: State) => void} */
  #drawPlayers({ link, delays, setup }, state) {
    sides(state).forEach((seat, side) => {
      const who = `.who.${side ? "top" : "bottom"}`;
      const { connected, ready } = state.players[seat];
      write(this.part(`${who} strong`), playerName(state, seat, setup));
      if (!setup.socket || (side && state.mode !== "online")) {
        const pace = side && state.pace_ms ? fill(gettext("%s a card"), seconds(state.pace_ms, 2)) : "";
        write(this.part(`${who} small`), pace);
        return;
      }
      const here = connected && link === "open";
      const delay = delays[seat];
      let detail = here ? gettext("online") : gettext("offline");
      if (here && delay !== null) detail = fill(gettext("%s ms"), Math.round(delay));
      if (here && side && ready && !underWay(state) && state.phase !== "finished")
        detail = `${gettext("ready")} · ${detail}`;
      if (seat === 1 && state.guest === "free") detail = gettext("not here yet");
      set(this.part(who), "data-presence", here ? "here" : "away");
      write(this.part(`${who} small`), detail);
    });
  }

  /** @param {State | null} live */
  #drawCountdown(live) {
    const face = this.part(".countdown");
    const starting = face.hidden;
    if (face.toggleAttribute("hidden", live?.phase !== "countdown")) return clearTimeout(this.#timers.countdown);
    const ends = performance.now() + (live?.starts_in_ms ?? 0);
    const tick = () => {
      const left = ends - performance.now();
      const number = Math.max(1, Math.ceil(left / 1000 - 0.05));
      face.textContent = String(number);
      pop(face);
      sound("tick");
      if (number > 1) this.#timers.countdown = setTimeout(tick, left - (number - 1) * 1000);
    };
    if (starting) tick();
  }

  /** @param {State} state Says the pile tops at once and then at most every so often, leaving out those in between. */
  #announce(state) {
    this.#tops = interpolate(gettext("Left: %s. Right: %s."), state.centre.map(spokenName));
    const announcer = this.part(".announcer");
    const say = (/** @type {string} */ said) => {
      this.#timers.announcing = 0;
      if (said === this.#tops) return;
      const saying = this.#tops;
      write(announcer, saying);
      this.#timers.announcing = setTimeout(() => say(saying), ANNOUNCE_MS);
    };
    if (!this.#timers.announcing) say(announcer.textContent ?? "");
  }
}
