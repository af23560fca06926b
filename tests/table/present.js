// Gives the page's `present` a list of cases as JSON, and prints what it says and offers in each.

import { readFileSync } from "node:fs";

// What Django's catalogue and the browser give a page in English.
Object.assign(globalThis, {
  document: { documentElement: { lang: "en" } },
  gettext: (text) => text,
  ngettext: (one, many, count) => (count === 1 ? one : many),
  interpolate: (text, values) => text.replace(/%(?:\((\w+)\))?s/g, (_, name) => (name ? values[name] : values.shift())),
});
const { newViewer, present } = await import("../../static/js/present/page.js");
const { numbers } = await import("../../static/js/engine/numbers.js");

const given = JSON.parse(readFileSync(0, "utf8"));
Object.assign(numbers, given.numbers);

function presentation({ state, viewer }) {
  const shown = present(state, { ...newViewer(viewer.kind), connection: "open", ...viewer });
  return { ...shown, parts: Object.fromEntries(Object.entries(shown.parts).filter(([, part]) => part)) };
}

process.stdout.write(JSON.stringify(given.cases.map(presentation)));
