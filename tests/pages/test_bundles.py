"""A bundle does what its modules would have done, or is refused by file and line."""

import subprocess

import pytest

from speedsite.bundles import CannotBundle, bundle, bundle_styles, compact_styles
from tests.harness.servers import ROOT


def node(script, *options):
    ran = subprocess.run(["node", "--input-type=module", *options], input=script, text=True, capture_output=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


@pytest.mark.parametrize(
    "line",
    [
        'import * as all from "./third.js";',
        'import one from "./third.js";',
        'import other, { one } from "./third.js";',
        'import { one as two } from "./third.js";',
        "import { one } from './third.js';",
        'import { one } from "third";',
        'import { one } from "./third.js" with { type: "json" };',
        'import { absent } from "./third.js";',
        'import { one } from "./absent.js";',
        'import "./main.js";',
        '  import { one } from "./third.js";',
        'const two = 2; import { one } from "./third.js";',
        'const later = () => import("./third.js");',
        "const later = (name) => import(`./${name}.js`);",
        "const here = import.meta.url;",
        "export default 1;",
        "export default function named() {}",
        "export let count = 0;",
        "export var count = 0;",
        "export const two = [1, 2], three = 3;",
        "export const { two } = { two: 2 };",
        "export const [two] = [2];",
        "export function* numbers() {}",
        "export async function* numbers() {}",
        "const two = 2; export { two };",
        "const two = 2; export const three = 3;",
        'export * from "./third.js";',
        'export { one } from "./third.js";',
        "export const two = await Promise.resolve(2);",
        "async function slow() {} if (slow) { await slow(); }",
    ],
)
def test_a_form_that_is_not_handled_is_refused_by_file_and_line(tmp_path, line):
    (tmp_path / "main.js").write_text('import "./other.js";\n')
    (tmp_path / "other.js").write_text(f"/* A comment\n   of two lines. */\n{line}\n")
    (tmp_path / "third.js").write_text("export const one = 1;\n")
    with pytest.raises(CannotBundle, match=r"other\.js:3: .* cannot be bundled"):
        bundle(tmp_path / "main.js")


def test_an_import_below_code_that_may_use_it_is_refused(tmp_path):
    (tmp_path / "main.js").write_text('console.log(one);\nimport { one } from "./other.js";\n')
    (tmp_path / "other.js").write_text("export const one = 1;\n")
    with pytest.raises(CannotBundle, match=r"main\.js:2: "):
        bundle(tmp_path / "main.js")


def test_a_bundle_prints_what_its_modules_print(tmp_path):
    (tmp_path / "package.json").write_text('{"type": "module"}')
    (tmp_path / "once.js").write_text('console.log("once"); // and no line break')
    (tmp_path / "other.js").write_text(r"""import "./once.js";
/*
export const commented = 1;
*/
export const text = `
export const quoted = 1;
    import "./absent.js"; // ${`/* ${{ one: "}" }.one} */`} \` ${6 / 2 / 3}`;
export const a$b = { import: "http://a  b", export: '/* " */' };
export const pattern = (text) => /[/"]\/  `/.test(text) && (4) / 2; // " / `
export async function slow({ one }, two) {
  for (const each of [one, two]) {
    await each;
  }
  return await two;
}
export class Pair {
  #count = 0
  async first() { await null; }
  async second() { return this.#count++ / 2 + await 1 /* */ / 2; }
}
""")
    (tmp_path / "main.js").write_text("""import "./once.js";
import {
  a$b,
  Pair, pattern, slow, text,
} from "./other.js";

console.log(text, a$b.import, a$b.export, pattern('//  `'), await slow({ one: 1 }, 2), await new Pair().second());
""")
    assert node(bundle(tmp_path / "main.js")) == node(f'import "{(tmp_path / "main.js").as_uri()}";')


def test_every_entry_module_of_the_site_gives_a_bundle_that_parses():
    entries = list(ROOT.glob("static/js/*/main.js"))
    assert entries
    for entry in entries:
        node(bundle(entry), "--check")


def test_a_style_sheet_loses_its_comments_and_indentation_but_not_its_strings():
    styles = '/* A card\'s face. */\n.a\n  .b {\n  content: "/* \\"  */";\n}\n'
    assert compact_styles(styles) == '\n.a\n  .b {\ncontent: "/* \\"  */";\n}\n'


def test_a_style_sheet_takes_in_those_that_it_imports_in_their_order(tmp_path):
    (tmp_path / "all.css").write_text('@import "b.css";\n@import "a.css";\n')
    (tmp_path / "a.css").write_text("/* First by name. */a {}")
    (tmp_path / "b.css").write_text("b {}")
    assert bundle_styles(tmp_path / "all.css") == "b {}\na {}\n"
