// The browser's copy of each solo game is the one that counts. The server's slot gets it when it can.

/** @import { Save, Table } from "../engine/types.js" */
/** @typedef {{number: number, save: Save, finish?: string}} Try */

import { page } from "../dom.js";
import { emit } from "../events.js";
import { post } from "./site.js";
import { store } from "./store.js";

const ROUNDS = "speed.round.";
/** Tries at a challenge. One that has ended has the address to send it to, as `finish`. */
export const TRIES = "speed.try.";

/** @type {(mode: string) => string} */
export const saveKey = (mode) => `speed.save.${mode}`;

/** @type {(before: Table | null, table: Table, save: Save) => boolean} Says whether the browser has kept it. */
export function keep(before, table, save) {
  const { mode, phase } = table;
  const kept = store.put(saveKey(mode), save);
  if (table.played && before) store.put(`speed.unsent.${mode}`, true);
  const changed = phase !== before?.phase;
  if (changed && phase === "finished" && !replayOf(table)) store.put(`${ROUNDS}${Date.now()}.${mode}`, save);
  if (changed && (phase === "finished" || phase === "paused")) upload();
  return kept;
}

/** @type {(table: Table) => string | undefined} */
export function replayOf({ mode, record, round }) {
  const known = store.json(`speed.replay.${mode}`);
  return known?.record === record && known.round === round ? known.path : undefined;
}

/** @type {Promise<number>} */
let uploading = Promise.resolve(0);

/** Sends what the server lacks, in order, until it is acknowledged. Resolves to the number of rounds sent. */
export function upload() {
  uploading = uploading.then(async () => {
    let rounds = 0;
    for (const key of store.keys(ROUNDS)) {
      if (!(await send(key))) return rounds;
      store.remove(key);
      rounds++;
    }
    for (const key of store.keys(TRIES)) if (await sendTry(key, store.json(key))) rounds++;
    for (const mode of ["computer", "local"]) if (store.get(`speed.unsent.${mode}`)) await send(saveKey(mode));
    return rounds;
  });
  return uploading;
}

/** @param {string} key Says whether it is done with: stored, or refused for good. */
async function send(key) {
  const [text, save] = [store.get(key), store.json(key)];
  if (!text || !save) return true;
  if (store.emptied) return false;
  const isCurrent = () => text === store.get(saveKey(save.mode));
  const query = new URLSearchParams(isCurrent() ? {} : { past: "1" });
  const ago = Date.now() - Number.parseInt(key.slice(ROUNDS.length), 10);
  if (ago > 2000) query.set("ago", String(ago));
  const response = await post(`${page.dataset.savesUrl}?${query}`.replace(/\?$/, ""), text);
  const answer = await response?.json().catch(() => null);
  if (!response || !answer || [403, 410, 429].includes(response.status)) return false;
  if (isCurrent()) store.remove(`speed.unsent.${save.mode}`);
  if (answer.replay) {
    store.put(`speed.replay.${save.mode}`, { record: save.record, round: save.round, path: answer.replay });
  }
  emit("uploaded");
  return true;
}

/**
 * Sending a try twice does no harm. Resolves to null if it has not ended, or must be sent again.
 * @type {(key: string, kept: Try | null) => Promise<{stored: boolean, answer: any} | null>}
 */
export async function sendTry(key, kept) {
  if (!kept?.finish || store.emptied) return null;
  const fields = { number: String(kept.number), save: JSON.stringify(kept.save) };
  const response = await post(kept.finish, new URLSearchParams(fields));
  const answer = await response?.json().catch(() => null);
  if (!response || !answer || response.status === 429) return null;
  if (store.json(key)?.number === kept.number) store.remove(key);
  return { stored: response.ok, answer };
}
