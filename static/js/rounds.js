import { localTimes, reloadOnReturn } from "./dom.js";
import { upload } from "./transport/saves.js";

localTimes(document);
reloadOnReturn();
// Rounds that were finished with no network belong in this list.
upload().then((rounds) => rounds && location.reload());
