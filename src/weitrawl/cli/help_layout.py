"""Help that fits the terminal in Chinese too. argparse counts characters, and breaks lines only at spaces."""

import re
import sys
from argparse import ArgumentParser, HelpFormatter
from typing import Any, NoReturn

from ..base.i18n import _

_WIDE = "\u2e80-\u9fff\uff00-\uff60"
# A line may break at a space or beside a wide character, but not after an opening or before a closing mark.
_BREAK = f"(?<= )|(?:(?<=[{_WIDE}])|(?=[{_WIDE}]))(?<![（“])(?![ ，。、；：？）”])"


class Parser(ArgumentParser):
    """Parses a command line, with help that fits the terminal in Chinese too. Its subcommands are of this class."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(formatter_class=_Layout, **settings)

    def error(self, message: str) -> NoReturn:
        """Reports bad usage. What was typed is quoted, but without the password that an address may hold."""
        if self.prog == "weitrawl" and len(sys.argv) > 2 and sys.argv[1].startswith("-"):
            message = _("the command comes first, and its options after it")
        super().error(re.sub(r"(?<=://)[^\s/]*@", "…@", message))


class _Layout(HelpFormatter):
    def _split_lines(self, text: str, width: int) -> list[str]:
        lines = [""]
        for piece in re.split(_BREAK, text):
            if lines[-1].strip() and len(_padded((lines[-1] + piece).rstrip())) > width:
                lines.append("")
            lines[-1] += piece
        return [line.rstrip() for line in lines]

    def _fill_text(self, text: str, width: int, indent: str) -> str:
        """Keeps the text's own line breaks, as in examples."""
        return "\n".join(indent + part for line in text.splitlines() for part in self._split_lines(line, width))

    def _format_usage(self, usage: str | None, actions: Any, groups: Any, prefix: str | None) -> str:
        prefix = _padded(_("usage: ") if prefix is None else prefix)
        return super()._format_usage(usage, actions, groups, prefix).replace("\0", "")


def _padded(text: str) -> str:
    """As long as it is wide on the screen."""
    return re.sub(f"[{_WIDE}]", "\\g<0>\0", text)
