// Learn to play: a fixed position in which only the card that is being taught fits, and nobody races.

/** @import { Command } from "../types.js" */

export const DEAL = "8S3CJH5DTC JCJDQCQDKH 6HKCQS4S2HAS7C  7H KD 9S 3H";
const CHOICE = 7; // moves before the one whose pile is chosen

/** One for each move that has been made. */
export function captions() {
  const chain = gettext("Cards in a row make a chain. Lay 3, 4 and 5 as fast as you can.");
  const finish = gettext("There are no turns, so never wait. Lay the rest, and win!");
  return [
    gettext("Tap the 8. It is one higher than the 7 in the centre."),
    gettext("One lower fits too, and suits do not matter. Tap the 7."),
    gettext("The ace goes on a king. Tap it."),
    gettext("And a 2 goes on the ace: king, ace, two."),
    ...[chain, chain, chain],
    matchMedia("(any-pointer: fine)").matches
      ? gettext("The 6 fits both piles. Drag it to the right one, or hold Shift with its key.")
      : gettext("The 6 fits both piles. Drag it to the right one."),
    gettext("Now nobody can play. Flip the centre cards."),
    ...[finish, finish, finish, finish],
    gettext("That is the whole game. Now race the computer."),
  ];
}

/** @type {(command: Command, movesMade: number) => string} What is wrong with a move that the rules would allow. */
export function objection({ type, pile }, movesMade) {
  const tapped = movesMade === CHOICE && type === "play" && pile !== 1;
  return tapped ? gettext("A tap takes the left pile. Drag the 6 to the right one.") : "";
}
