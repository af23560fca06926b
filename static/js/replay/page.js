import { one, reloadOnReturn } from "../dom.js";
import { showPrefs } from "../ui/prefs.js";
import { review } from "./review.js";

const opened = location.pathname;

showPrefs();
reloadOnReturn();
review(one(document, ".review"), new AbortController().signal);
// After a reload here, the step back belongs to the table that showed this replay.
addEventListener("popstate", () => location.pathname !== opened && location.reload());
