// The script of a page that has no table: a party, Your rounds, the rules and the rest.

import { all } from "../dom.js";
import { on } from "../events.js";
import { upload } from "../transport/saves.js";
import { fetchNews } from "../ui/documents.js";
import { fitNames } from "./big_screen.js";

// A refused form is answered at its own address.
for (const { dataset } of all(document, "[data-address]")) history.replaceState(null, "", dataset.address);
// After a reload of a review, the step back belongs to the table that showed it.
const opened = location.pathname;
addEventListener("popstate", () => location.pathname !== opened && location.reload());
// Rounds that were finished with no network belong in the list.
if (document.querySelector("[data-rounds]")) upload().then((rounds) => rounds && location.reload());
// After an upgrade the site answers the request for news by reloading the page.
on("release", fetchNews);

fitNames();
on("documents", fitNames);
addEventListener("resize", fitNames);
