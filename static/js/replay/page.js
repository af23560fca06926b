import { one } from "../dom.js";
import { showPrefs } from "../ui/prefs.js";
import { review } from "./review.js";

const opened = location.pathname;

showPrefs();
review(one(document, ".review"), new AbortController().signal);
// After a reload here, the step back belongs to the table that showed this replay.
addEventListener("popstate", () => location.pathname !== opened && location.reload());
