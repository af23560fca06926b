// Someone else's cards against the computer: a friend's challenge, or a replay's deal. Neither touches a save.

import { one } from "../dom.js";
import { app } from "../table.js";
import { mountChallenge } from "./challenge.js";
import { mountRetry } from "./retry.js";

const setup = JSON.parse(one(app, ".table").dataset.challenge ?? "");
if (setup.race) mountChallenge(setup);
else mountRetry(setup);
