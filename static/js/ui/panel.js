/** @import { Picture, State } from "../types.js" */

import { pop } from "../board/anim.js";
import { spokenName } from "../board/faces.js";
import { all, one, seconds, write } from "../dom.js";
import { canPlay, sides, underWay } from "../predict.js";
import { pref } from "./prefs.js";
import { holdScreen } from "./screen.js";
import { sound } from "./sound.js";
import { outcome, playerName, status } from "./status.js";

const ANNOUNCE_MS = 1500;
const TITLE = document.title;

/** Draws everything but the cards. */
export class Panel {
  #countdown = 0;
  #announcing = 0;
  #tops = "";

  /**
   * @param {HTMLElement} table
   * @param {AbortSignal} signal
   */
  constructor(table, signal) {
    this.table = table;
    this.controls = new Map(all(document, "[data-do]").map((control) => [control.dataset.do, control]));
    signal.addEventListener("abort", () => {
      clearTimeout(this.#countdown);
      clearTimeout(this.#announcing);
      holdScreen(false);
      document.title = TITLE;
    });
  }

  /** @param {Picture} picture */
  draw(picture) {
    const { state, link } = picture;
    const live = link === "open" ? state : null;
    const playing = live?.phase === "playing";
    const line = one(this.table, ".status");
    write(line, status(picture));
    line.classList.toggle("urgent", Boolean(picture.notice || playing || (state && !live)));
    this.#drawControls(picture, live);
    this.#drawResult(live);
    this.#drawBanner(live);
    this.#drawCountdown(live);
    this.table.classList.toggle("blocked", playing && live.blocked);
    if (holdScreen(underWay(live)) && !document.querySelector("dialog[open]"))
      this.table.focus({ preventScroll: true });
    if (!state) return;
    // The server pauses a round whose player has dropped.
    const phase = underWay(state) && !live ? "paused" : state.phase;
    this.table.dataset.phase = phase;
    for (const cards of all(this.table, ".hand, .centre")) cards.inert = phase === "paused";
    this.#drawPlayers(picture, state);
    if (phase === "playing" || phase === "countdown") this.#announce(state);
    const other = state.players[sides(state)[1]];
    const come = live?.mode === "online" && live.seat !== null && phase === "waiting" && other.connected;
    const arrival = picture.strangers ? gettext("Your opponent is here!") : gettext("Your friend is here!");
    document.title = come ? `${arrival} · Speed` : TITLE;
  }

  /**
   * @param {Picture} picture
   * @param {State | null} live
   */
  #drawControls({ link }, live) {
    const own = live?.seat === null ? null : live;
    const beforePlay = (own?.phase === "waiting" || own?.phase === "paused") && !own.damaged;
    const [me, other] = own ? sides(own).map((seat) => own.players[seat]) : [];
    const shown = {
      ready: beforePlay,
      "ready-top": beforePlay,
      flip: own?.phase === "playing",
      reconnect: link === "superseded",
      leave: link === "gone",
      repair: own?.damaged,
      "free-seat": own?.seat === 0 && own.guest === "freeable",
      "take-seat": live?.seat === null && live.guest === "free",
      "own-room": live?.seat === null && live.guest !== "free",
      "seek-again": own && !underWay(own) && (!other.connected || own.phase === "finished"),
      again: own,
      handover: own,
    };
    for (const [name, visible] of Object.entries(shown)) this.controls.get(name)?.toggleAttribute("hidden", !visible);
    this.controls.get("ready")?.setAttribute("aria-pressed", String(Boolean(me?.ready)));
    this.controls.get("ready-top")?.setAttribute("aria-pressed", String(Boolean(other?.ready)));
    this.controls.get("turn")?.setAttribute("aria-pressed", String(pref("turned")));
    this.controls.get("flip")?.classList.toggle("primary", Boolean(own?.blocked));
    this.controls.get("share")?.classList.toggle("primary", own?.guest === "free");
    this.controls.get("ready")?.classList.toggle("primary", own?.guest !== "free" || me.ready);
    this.controls.get("pause")?.toggleAttribute("disabled", !underWay(own));
    this.controls.get("again")?.toggleAttribute("disabled", Boolean(me?.wants_deal));
    this.controls.get("new-deal")?.toggleAttribute("disabled", !own);
    this.controls.get("new-deal")?.classList.toggle("elsewhere", Boolean(own?.phase === "finished" || own?.damaged));
    for (const level of all(this.table, ".levels button")) {
      level.ariaPressed = String(level.getAttribute("value") === live?.level);
    }
    this.table.querySelector(".primer")?.toggleAttribute("hidden", pref("seen") || own?.phase !== "waiting");
  }

  /**
   * @param {Picture} picture
   * @param {State} state
   */
  #drawPlayers({ link, delay, nudged, strangers }, state) {
    sides(state).forEach((seat, side) => {
      const where = side ? "top" : "bottom";
      const who = one(this.table, `.who.${where}`);
      const { connected, ready } = state.players[seat];
      write(one(who, "strong"), playerName(state, seat, strangers));
      const stuck = nudged && link === "open" && state.phase === "playing" && canPlay(state, seat);
      one(this.table, `.hand.${where}`).classList.toggle("nudged", stuck);
      if (side && state.mode !== "online") return;
      const here = connected && link === "open";
      let detail = here ? gettext("online") : gettext("offline");
      if (here && seat === state.seat && delay !== null) detail = interpolate(gettext("%s ms"), [Math.round(delay)]);
      else if (here && ready && !underWay(state) && state.phase !== "finished") detail = gettext("ready");
      else if (seat === 1 && state.guest === "free") detail = gettext("not here yet");
      who.dataset.presence = here ? "here" : "away";
      write(one(who, "small"), detail);
    });
  }

  /** @param {State | null} live */
  #drawResult(live) {
    const result = one(this.table, ".result");
    const appearing = result.hidden;
    result.hidden = live?.phase !== "finished";
    if (live?.phase !== "finished") return;
    write(one(result, "h2"), outcome(live));
    write(one(result, ".time"), interpolate(gettext("The round took %s"), [seconds(live.time_ms ?? 0)]));
    result.classList.toggle("won", live.winner !== null && (live.mode === "local" || live.winner === live.seat));
    this.controls.get("replay")?.setAttribute("href", live.replay ?? "");
    if (!appearing) return;
    pop(one(result, "h2"));
    clearTimeout(this.#announcing);
    this.#announcing = 0;
    write(one(this.table, ".announcer"), outcome(live));
    // Fingers that are still racing must not deal the result away.
    result.style.pointerEvents = "none";
    setTimeout(() => result.style.removeProperty("pointer-events"), 500);
  }

  /** @param {State | null} live */
  #drawBanner(live) {
    const banner = one(this.table, ".banner");
    const [mine, theirs] = live && live.seat !== null ? sides(live).map((seat) => live.players[seat].wants_deal) : [];
    const asked = gettext("Your opponent asks for a new deal.");
    if (theirs && banner.hidden) write(one(this.table, ".announcer"), asked);
    banner.hidden = !(mine || theirs);
    write(one(banner, "p"), theirs ? asked : gettext("You asked for a new deal. Waiting for consent."));
    this.controls.get("agree")?.toggleAttribute("hidden", !theirs);
  }

  /** @param {State | null} live */
  #drawCountdown(live) {
    const face = one(this.table, ".countdown");
    const starting = face.hidden;
    face.hidden = live?.phase !== "countdown";
    if (face.hidden) return clearTimeout(this.#countdown);
    const ends = performance.now() + (live?.starts_in_ms ?? 0);
    const tick = () => {
      const left = ends - performance.now();
      const number = Math.max(1, Math.ceil(left / 1000 - 0.05));
      face.textContent = String(number);
      pop(face);
      sound("tick");
      if (number > 1) this.#countdown = setTimeout(tick, left - (number - 1) * 1000);
    };
    if (starting) tick();
  }

  /**
   * Says the pile tops at once and then at most every so often, leaving out those in between.
   * @param {State} state
   */
  #announce(state) {
    this.#tops = interpolate(gettext("Left: %s. Right: %s."), state.centre.map(spokenName));
    const announcer = one(this.table, ".announcer");
    const say = (/** @type {string} */ said) => {
      this.#announcing = 0;
      if (said === this.#tops) return;
      const saying = this.#tops;
      write(announcer, saying);
      this.#announcing = setTimeout(() => say(saying), ANNOUNCE_MS);
    };
    if (!this.#announcing) say(announcer.textContent ?? "");
  }
}
