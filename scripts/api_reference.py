"""Write docs/api.md from the library's own signatures and docstrings.

It reads the source, since the way in which Python prints an annotation varies with its version.
"""

import ast
import inspect
import re
import sys
import textwrap
from collections.abc import Iterator
from enum import Enum
from importlib import import_module
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import weitrawl

REFERENCE = Path(__file__).parent.parent / "docs" / "api.md"

_OPENING = """\
<!-- Written by scripts/api_reference.py. Change the docstrings in src/weitrawl/api, then run it. -->

# Python library

Import the names of the first part from `weitrawl`. The [types](#types) of the second part are what they take and give.
Everything else in the package is private, and may change in any release.

| In a signature | Means |
|---|---|
| `StrPath` | A path, as text or as a `Path` |
| `Moment` | A date or a time, as text, a `date` or a `datetime` |
| `Names`, `Texts` | One value, or any iterable of them, such as a column of a data frame |
| `OnProgress` | A function that takes a [`Progress`](#progress) |"""
_ERRORS = """\
## Errors

An error's text names keywords and calls of the library. `BadInput.parameter` is the keyword at fault, where that is
known, and `HumanCheck.address` is the page of the check.

| Error | Derives from | Meaning |
|---|---|---|"""
_WIDTH = 100


def reference() -> str:
    """Gives the whole page."""
    public = {name: getattr(weitrawl, name) for name in weitrawl.__all__ if not name.startswith("_")}
    names = sorted(public, key=lambda name: (name != "Study", name.lower()))
    entries = [_entry(name, public[name], "##") for name in names if not _is_error(public[name])]
    errors = sorted(filter(_is_error, public.values()), key=lambda error: [c.__name__ for c in error.__mro__[::-1]])
    rows = (f"| `{error.__name__}` | `{error.__base__.__name__}` | {_doc(error)} |" for error in errors)
    entries.append("\n".join([_ERRORS, *rows]))
    known, types, unread = _types_by_name(), {}, "\n".join(entries)
    while new := (_code_words(unread) & known.keys()) - public.keys() - types.keys():
        types |= {name: _entry(name, known[name], "###") for name in new}
        unread = "\n".join(types[name] for name in new)
    return "\n\n".join([_OPENING, *entries, "## Types", *(types[name] for name in sorted(types))]) + "\n"


def members(owner: type) -> dict[str, Any]:
    """Gives the public methods and properties of a class, its bases' first."""
    own = (base for base in reversed(owner.__mro__) if base.__module__.startswith("weitrawl"))
    names = (name for base in own for name, member in vars(base).items() if not isinstance(member, staticmethod))
    public = {name: getattr(owner, name) for name in names if not name.startswith("_")}
    return {
        name: member for name, member in public.items() if inspect.isfunction(member) or isinstance(member, property)
    }


def _is_error(thing: object) -> bool:
    return isinstance(thing, type) and issubclass(thing, Exception)


def _types_by_name() -> dict[str, Any]:
    """The package's classes and sets of choices that the modules of `api` name, also for type checkers alone."""
    found: dict[str, Any] = {}
    for path in sorted((Path(weitrawl.__file__).parent / "api").glob("*.py")):
        names = dict(vars(import_module(f"weitrawl.api.{path.stem}")))
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom) and node.level:
                origin = import_module("." * node.level + (node.module or ""), "weitrawl.api")
                names |= {alias.name: getattr(origin, alias.name, None) for alias in node.names}
        found |= {name: value for name, value in names.items() if _is_type(value)}
    for owner in list(found.values()):  # and those that their fields name in turn
        for base in (owner, *getattr(owner, "__orig_bases__", ())):
            if isinstance(base, type):
                near = vars(sys.modules[base.__module__]).items()
                found = {name: value for name, value in near if _is_type(value)} | found
    return found


def _is_type(value: object) -> bool:
    return get_origin(value) is Literal or (isinstance(value, type) and value.__module__.startswith("weitrawl."))


def _code_words(text: str) -> set[str]:
    code = re.findall(r"```python\n(.*?)```|^\| `\w+` \| `(.*?)` \|", text, re.DOTALL | re.MULTILINE)
    return set(re.findall(r"\b[A-Z]\w+", " ".join(map(" ".join, code))))


def _entry(name: str, thing: Any, level: str) -> str:
    blocks = [f"{level} {name}"]
    if get_origin(thing) is Literal:
        return "\n\n".join([*blocks, _choices(get_args(thing))])
    if inspect.isfunction(thing):
        return "\n\n".join([*blocks, *_function(name, thing)])
    if level == "##" and _is_written(thing.__init__):  # the types are made by weitrawl, not by their users
        blocks += _function(name, thing.__init__, is_method=True)[:1]
    blocks.append(_doc(thing))
    if issubclass(thing, Enum):
        return "\n\n".join(filter(None, [*blocks, _choices([member.value for member in thing])]))
    rows, methods = list(_fields(thing)), []
    for member_name, member in members(thing).items():
        if isinstance(member, property):
            rows.append((member_name, _code(_definition(member.fget).returns), _doc(member)))
        else:
            methods += [f"{level}# {name}.{member_name}", *_function(member_name, member, is_method=True)]
    if rows:
        cells = ([f"`{field}`", f"`{kind}`", " ".join(remark.split())] for field, kind, remark in rows)
        lines = ("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in cells)
        blocks.append("\n".join(["| Name | Type | Meaning |", "|---|---|---|", *lines]))
    return "\n\n".join(filter(None, blocks + methods))


def _is_written(function: Any) -> bool:
    """False for what a dataclass or a named tuple has generated."""
    return inspect.isfunction(function) and Path(function.__code__.co_filename).is_file()


def _choices(values: Any) -> str:
    return f"One of {', '.join(f'`{value}`' for value in values)}."


def _doc(thing: Any) -> str:
    written = ast.get_docstring(_definition(thing)) if isinstance(thing, type) else inspect.getdoc(thing)
    return written or ""


def _definition(thing: Any) -> Any:
    return ast.parse(textwrap.dedent(inspect.getsource(thing))).body[0]


def _code(node: ast.AST) -> str:
    """An annotation or a default as it was written, without the quotes of a forward reference."""
    return ast.unparse(node).replace("'", '"') if not _is_forward(node) else str(ast.literal_eval(node))


def _is_forward(node: ast.AST) -> bool:
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def _function(name: str, function: Any, *, is_method: bool = False) -> list[str]:
    definition = _definition(function)
    given = definition.args
    plain = [*given.posonlyargs, *given.args]
    defaults = [None] * (len(plain) - len(given.defaults)) + given.defaults
    parts = list(map(_parameter, plain, defaults))[is_method:]
    if given.vararg or given.kwonlyargs:
        parts.append("*" + (_parameter(given.vararg, None) if given.vararg else ""))
    parts += map(_parameter, given.kwonlyargs, given.kw_defaults)
    parts += [f"**{_parameter(given.kwarg, None)}"] if given.kwarg else []
    returns = "" if definition.name == "__init__" else f" -> {_code(definition.returns)}"
    signature = textwrap.fill(
        f"{name}({', '.join(part.replace(' ', chr(0)) for part in parts)}){returns.replace(' ', chr(0))}",
        _WIDTH,
        subsequent_indent="    ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [f"```python\n{signature.replace(chr(0), ' ')}\n```", _doc(function)]


def _parameter(argument: ast.arg, default: ast.expr | None) -> str:
    typed = f"{argument.arg}: {_code(argument.annotation)}" if argument.annotation else argument.arg
    return f"{typed} = {ast.unparse(default)}".replace("'", '"') if default else typed


def _fields(owner: type) -> Iterator[tuple[str, str, str]]:
    """The name, type and trailing comment of each field, a typed dictionary's inherited ones first."""
    definition, namespace = _definition(owner), vars(sys.modules[owner.__module__])
    for base in definition.bases:
        if _is_type(inherited := namespace.get(ast.unparse(base))):
            yield from _fields(inherited)
    lines = inspect.getsource(owner).splitlines()
    for node in definition.body:
        if isinstance(node, ast.AnnAssign) and not (name := ast.unparse(node.target)).startswith("_"):
            remark = lines[node.lineno - 1].partition("  # ")[2]
            yield name, _code(node.annotation), remark


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8", newline="\n")
