"""Joins an entry module and all that it imports into one file, since over HTTP/1.1 each file costs a round trip.

It runs when the static files are collected, so a developer has no build step. It knows only the forms of import and
export that our script uses, and refuses any other.
"""

import re
from pathlib import Path

ENTRY = re.compile(r"js/\w+/main\.js")
_IMPORT = re.compile(r'^import (?:(\{[\w\s,]+\}) from )?"(\.[\w./]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


def bundle(entry: Path) -> str:
    names: dict[Path, str] = {}
    parts: list[str] = []

    def with_imports(path: Path) -> str:
        text = _IMPORT.sub(
            lambda found: f"const {found[1] or '{}'} = {define(path.parent / found[2])};", path.read_text()
        )
        if re.search(r"^(import|export)\b", _EXPORT.sub("", text), re.MULTILINE):
            raise ValueError(f"{path} has an import or an export of a form that cannot be bundled")
        return text

    def define(path: Path) -> str:
        """Each module runs once, in a function of its own, after those that it imports."""
        if (path := path.resolve()) not in names:
            text = with_imports(path)
            names[path], exported = f"module{len(names)}", ", ".join(_EXPORT.findall(text))
            parts.append(f"const {names[path]} = (() => {{\n{_EXPORT.sub('', text)}return {{ {exported} }};\n}})();\n")
        return names[path]

    last = with_imports(entry)
    return "".join([*parts, last])
