"""Joins an entry module and all that it imports into one file, since over HTTP/1.1 each file costs a round trip.

It runs when the static files are collected, so a developer has no build step. It handles these forms, each at the start
of a line, and refuses any other by file and line:

    import "./file.js";
    import { one, another } from "./file.js";
    export const name = ...;    and likewise `class`, `function` and `async function`

`import(address)` is left to the browser, so its address must be that of an entry module, which the page gives.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

ENTRY = re.compile(r"js/\w+/main\.js")

# Chromium then compiles the functions on another thread while it lays out the page, and not each at its first call.
_COMPILE_AT_ONCE = "//# allFunctionsCalledOnLoad\n"

_NAME = r"[\w$]+"
_IMPORT = re.compile(
    rf'import (?:\{{(?P<names>(?:\s*{_NAME}\s*,)*\s*(?:{_NAME}\s*)?)\}} from )?"(?P<file>\.\.?/[\w./-]+)";'
)
_EXPORT = re.compile(rf"export (?P<kind>const|class|function|async function) (?P<name>{_NAME})")
_TOKEN = re.compile(
    r"""(?P<comment>//.*|/\*[\s\S]*?\*/)|(?P<space>\s+)|(?P<text>"(?:\\[\s\S]|[^"\\\n])*"|'(?:\\[\s\S]|[^'\\\n])*')"""
    rf"|(?P<code>{_NAME}|\.\.\.|\+\+|--|.)"
)
_TEMPLATE_TEXT = re.compile(r"(?P<text>[`}](?:\\[\s\S]|\$(?!\{)|[^`\\$])*(?:`|\$\{))")
_PATTERN = re.compile(r"(?P<text>/(?![/*])(?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+/)")
# After one of these a slash divides. Anywhere else it begins a regular expression.
_VALUE = re.compile(r"(?!(?:return|typeof|case|of|in|else|void|await|yield)$)[\w$]+|[)\]]|\+\+|--|.+[\"'`/]", re.DOTALL)
_STYLE_IMPORT = re.compile(r'^@import "(?P<file>[\w-]+\.css)";', re.MULTILINE)
_IN_STYLES = re.compile(r"""(?P<text>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*')|/\*[\s\S]*?\*/|(?<=[{};]\n)\s+""")


class CannotBundle(ValueError):
    def __init__(self, path: Path, at: int, what: str) -> None:
        line = path.read_text(encoding="utf-8").count("\n", 0, at) + 1
        super().__init__(f"{path}:{line}: {what} cannot be bundled")


@dataclass(frozen=True)
class _Token:
    kind: str  # comment, space, text (a string, a regular expression or part of a template) or code
    text: str
    at: int
    depth: int  # how many brackets are open around it


@dataclass(frozen=True)
class _Import:
    path: Path
    names: list[str]
    at: int


@dataclass(frozen=True)
class _Module:
    imports: list[_Import]
    exports: list[str]
    body: str  # without its imports, its comments and its indentation


def bundle(entry: Path) -> str:
    """Each imported module runs once, in a function of its own, after those that it imports."""
    defined: dict[Path, tuple[str, _Module]] = {}
    parts: list[str] = []

    def linked(module: _Module, importers: tuple[Path, ...]) -> str:
        lines = []
        for each in module.imports:
            if each.path in importers:
                raise CannotBundle(importers[-1], each.at, "a circle of imports")
            if each.path not in defined:
                define(each.path, importers)
            variable, imported = defined[each.path]
            if missing := [name for name in each.names if name not in imported.exports]:
                raise CannotBundle(importers[-1], each.at, f"{missing[0]}, which {each.path.name} does not export,")
            if each.names:
                lines.append(f"const {{ {', '.join(each.names)} }} = {variable};")
        return "\n".join([*lines, module.body])

    def define(path: Path, importers: tuple[Path, ...]) -> None:
        module = _read(path, is_entry=False)
        text = linked(module, (*importers, path))
        variable = f"$module{len(defined)}"
        defined[path] = variable, module
        parts.append(f"const {variable} = (() => {{\n{text}\nreturn {{ {', '.join(module.exports)} }};\n}})();\n")

    entry = entry.resolve()
    last = linked(_read(entry, is_entry=True), (entry,))
    return "".join([_COMPILE_AT_ONCE, *parts, last, "\n"])


def bundle_styles(sheet: Path) -> str:
    """A style sheet with each of its neighbours that it imports in the place of that import."""
    text = compact_styles(sheet.read_text(encoding="utf-8"))
    return _STYLE_IMPORT.sub(lambda found: bundle_styles(sheet.with_name(found["file"])), text)


def compact_styles(text: str) -> str:
    """A style sheet without its comments and indentation."""
    return _IN_STYLES.sub(lambda found: found["text"] or "", text)


def _read(path: Path, is_entry: bool) -> _Module:
    return _parse(path, path.read_text(encoding="utf-8"), is_entry)


@cache  # Most modules are in several bundles.
def _parse(path: Path, source: str, is_entry: bool) -> _Module:
    tokens = list(_tokens(source))
    code = [token for token in tokens if token.kind in ("code", "text")]
    imports: list[_Import] = []
    exports: list[str] = []
    left_out: set[int] = set()
    body_at = 0
    for index, token in enumerate(code):
        if token.text not in ("import", "export"):
            continue
        after = [each.text for each in code[index + 1 : index + 3]]
        if (index and code[index - 1].text == ".") or after[:1] == [":"]:
            continue  # the name of a property
        if token.text == "import" and after[:1] == ["("] and re.fullmatch(_NAME, after[-1]):
            continue
        starts_line = not token.depth and (not token.at or source[token.at - 1] == "\n")
        if starts_line and (found := _IMPORT.match(source, token.at)):
            if index and code[index - 1].at >= body_at:
                raise CannotBundle(path, token.at, "an import below other code")
            if not (imported := (path.parent / found["file"]).resolve()).is_file():
                raise CannotBundle(path, token.at, f"{found['file']}, which does not exist,")
            imports.append(_Import(imported, re.findall(_NAME, found["names"] or ""), token.at))
            body_at = found.end()
        elif starts_line and (found := _EXPORT.match(source, token.at)):
            if found["kind"] == "const" and _declares_several(code[index:]):
                raise CannotBundle(path, token.at, "an export of several constants")
            exports.append(found["name"])
            if not is_entry:
                left_out.add(token.at)
        else:
            raise CannotBundle(path, token.at, f"this form of {token.text}")
    if not is_entry and (waiting := _top_level_await(code)):
        raise CannotBundle(path, waiting.at, "an await outside a function")
    body = _compact([token for token in tokens if token.at >= body_at and token.at not in left_out])
    return _Module(imports, exports, body)


def _tokens(source: str) -> Iterator[_Token]:
    """Enough of JavaScript's grammar to tell code from the comments and strings that may look like it."""
    at, last = 0, ""
    brackets: list[str] = []
    while at < len(source):
        found = None
        if source[at] == "`" or (source[at] == "}" and brackets[-1:] == ["${"]):
            found = _TEMPLATE_TEXT.match(source, at)
        elif source[at] == "/" and not _VALUE.fullmatch(last):
            found = _PATTERN.match(source, at)
        found = found or _TOKEN.match(source, at)
        assert found, "any character is a token"
        kind, text = str(found.lastgroup), found[0]
        if text[0] in ")]}":
            del brackets[-1:]
        yield _Token(kind, text, at, len(brackets))
        if text in ("(", "[", "{") or (kind == "text" and text.endswith("${")):
            brackets.append(text[-2:])
        if kind in ("code", "text"):
            last = text
        at = found.end()


def _declares_several(statement: list[_Token]) -> bool:
    ends = (token.text for token in statement if not token.depth and token.text in (",", ";"))
    return next(ends, ";") == ","


def _top_level_await(code: list[_Token]) -> _Token | None:
    """An `await` that is inside nothing which began with `async`."""
    async_depths: list[int] = []
    for token in code:
        ends_expression = token.text in (",", ";", "}")
        while async_depths and (
            token.depth < async_depths[-1] or (token.depth == async_depths[-1] and ends_expression)
        ):
            async_depths.pop()
        if token.text == "async":
            async_depths.append(token.depth)
        elif token.text == "await" and not async_depths:
            return token
    return None


def _compact(tokens: list[_Token]) -> str:
    """Comments and indentation would add a third to the download. Line breaks stay, since they can end a statement."""
    parts: list[str] = []
    gap = ""
    for token in tokens:
        if token.kind in ("comment", "space"):
            gap = "\n" if gap == "\n" or "\n" in token.text else " "
        else:
            parts += [gap, token.text]
            gap = ""
    return "".join(parts).strip()
