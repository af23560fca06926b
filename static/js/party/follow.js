/** @import { Link } from "../types.js" */

import { Socket } from "../transport/socket.js";

/**
 * Listens to a party, and takes this page to its player's match.
 * @type {(path: string, query: Record<string, string>, hear: (news: any) => void, link?: (link: Link) => void) => void}
 */
export function followParty(path, query, hear, link = () => {}) {
  /** @param {any} news */
  function message(news) {
    // Replaced, so that Back never leads to a page that would only send it on again.
    if (news.match && news.match !== location.pathname) location.replace(news.match);
    else hear(news);
  }
  new Socket(`/ws${path}`, query, { message, link }, new AbortController().signal);
}
