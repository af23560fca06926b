// Learn to play: a fixed position in which only the card that is being taught fits, and nobody races.

/** @import { Table } from "../types.js" */

import { newTable } from "../engine/lifecycle.js";
import { dealOf } from "../engine/saves.js";
import { Local } from "./local.js";

const DEAL = "8S3CJH5DTC JCJDQCQDKH 6HKCQS4S2HAS7C  7H KD 9S 3H";
const CHOICE = 7; // moves before the one whose pile is chosen

/** One for each move that has been made. */
function captions() {
  const chain = gettext("Cards in a row make a chain. Lay 3, 4 and 5 as fast as you can.");
  const finish = gettext("There are no turns, so never wait. Lay the rest, and win!");
  return [
    gettext("Tap the 8. It is one higher than the 7 in the centre."),
    gettext("One lower fits too, and suits do not matter. Tap the 7."),
    gettext("The ace goes on a king. Tap it."),
    gettext("And a 2 goes on the ace: king, ace, two."),
    ...[chain, chain, chain],
    gettext("The 6 fits both piles. Drag it to the right one, or hold Shift with its key."),
    gettext("Now nobody can play. Flip the centre cards."),
    ...[finish, finish, finish, finish],
    gettext("That is the whole game. Now race the computer."),
  ];
}

/** @type {(table: Table) => number} */
const movesMade = ({ record }) => record.split("\n").length - 1;

export class Lesson extends Local {
  #reminded = false;

  connect() {
    this.dealer.countdown = 0;
    this.show({ ...newTable("computer", dealOf(DEAL)), phase: "playing" });
  }

  /** @type {Local["judge"]} */
  judge(command, id) {
    // Someone who cannot drag gets by at the second tap.
    const tapped = this.table && movesMade(this.table) === CHOICE && command.type === "play" && command.pile !== 1;
    if (tapped && !this.#reminded) {
      this.#reminded = true;
      this.listener.message({ type: "rejected", id, reason: "not_allowed" });
      this.listener.message({
        type: "notice",
        text: gettext("A tap takes the left pile. Drag the 6 to the right one."),
      });
    } else if (command.type !== "pause") super.judge(command, id);
  }

  due() {
    return null;
  }

  /** @type {Local["extras"]} */
  extras(table) {
    return { caption: captions()[movesMade(table)] };
  }
}
