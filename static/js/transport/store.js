/** The browser's storage. Where that is blocked or full, a value lasts as long as the page. */
class Store {
  /** @type {Map<string, string>} */
  #unkept = new Map();
  #emptied = false;

  /** @param {"localStorage" | "sessionStorage"} kind */
  constructor(kind) {
    this.kind = kind;
  }

  /** @type {<T>(work: (storage: Storage) => T) => T | null} */
  #try(work) {
    try {
      return work(window[this.kind]);
    } catch {
      return null;
    }
  }

  /** @param {string} key */
  get(key) {
    return this.#unkept.get(key) ?? this.#try((storage) => storage.getItem(key));
  }

  /** @type {(key: string) => any} Null if it is missing or damaged. */
  json(key) {
    try {
      return JSON.parse(this.get(key) ?? "null");
    } catch {
      return null;
    }
  }

  /** @type {(key: string, value: unknown) => boolean} Stores it as JSON, and says whether it will outlast the page. */
  put(key, value) {
    const text = JSON.stringify(value);
    const kept = !this.#emptied && this.#try((storage) => storage.setItem(key, text)) !== null;
    if (kept) this.#unkept.delete(key);
    else this.#unkept.set(key, text);
    return kept;
  }

  /** @param {string} key */
  remove(key) {
    this.#unkept.delete(key);
    this.#try((storage) => storage.removeItem(key));
  }

  /** @param {string} prefix */
  keys(prefix) {
    return [...this.#unkept.keys(), ...(this.#try(Object.keys) ?? [])].filter((key) => key.startsWith(prefix)).sort();
  }

  /** Removes all that is ours. This page keeps nothing afterwards, or its game would be saved again as it closes. */
  empty() {
    this.#emptied = true;
    for (const key of this.keys("speed")) this.remove(key);
  }

  get emptied() {
    return this.#emptied;
  }
}

export const store = new Store("localStorage");
export const session = new Store("sessionStorage");

const EMPTIED = "speed.emptied";

/** Empties the storage, and has the browser's other tabs start afresh too. */
export function emptyStorage() {
  store.put(EMPTIED, true);
  store.empty();
  session.empty();
}

addEventListener("storage", ({ key, newValue }) => {
  if (key !== EMPTIED || newValue === null) return;
  store.empty();
  session.empty();
  location.reload();
});
