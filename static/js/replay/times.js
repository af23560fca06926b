import { localTimes } from "../dom.js";

localTimes(document);
