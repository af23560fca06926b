/** @import { Table } from "../engine/types.js" */

import { page } from "../dom.js";
import { newTable } from "../engine/lifecycle.js";
import { dealOf } from "../engine/saves.js";
import { on } from "../events.js";
import { Local } from "../transport/local.js";
import { reach } from "../transport/site.js";

/** @type {(table: Table) => number} */
const movesMade = ({ record }) => record.split("\n").length - 1;

/** Plays the lesson, which is fetched only when it is asked for. */
export class Lesson extends Local {
  /** @type {typeof import("../lesson/main.js") | undefined} */
  #lesson;
  #reminded = false;

  async connect() {
    this.#lesson = await import(page.dataset.lessonUrl ?? "").catch(() => this.#awaitNetwork());
    if (this.#lesson) this.show({ ...newTable("computer", dealOf(this.#lesson.DEAL)), phase: "playing" });
  }

  /** A browser remembers that a module failed, so only a new page can fetch it again. */
  #awaitNetwork() {
    this.listener.connection("lost");
    on("network", (online) => online && location.reload(), this.signal);
    reach();
    return undefined;
  }

  /** @type {Local["judge"]} */
  judge(command, id, at) {
    // Someone who cannot drag gets by at the second tap.
    const text = this.table && !this.#reminded && this.#lesson?.objection(command, movesMade(this.table));
    this.#reminded ||= Boolean(text);
    if (text) this.listener.message({ type: "rejected", id, reason: "not_allowed", text });
    else if (command.type !== "pause") super.judge(command, id, at);
  }

  due() {
    return null;
  }

  /** @type {Local["extras"]} */
  extras(table) {
    return { strict: false, caption: this.#lesson?.captions()[movesMade(table)] };
  }
}
