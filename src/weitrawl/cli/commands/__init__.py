"""A module for each group of commands. They import their work only when run, so that --help stays quick."""

from argparse import ArgumentParser
from importlib import import_module

from ...base.i18n import _
from ...version import __version__
from ..help_layout import Parser
from ..options import Handler

# Each module with its commands, in the order of the help.
GROUPS = {
    "serve": ("serve",),
    "login": ("login", "logout"),
    "collecting": ("count", "search", "users", "supertopics", "posts", "crawl", "hot", "resume"),
    "media": ("media",),
    "watching": ("watch",),
    "findings": ("topic", "export"),
    "labels": ("label",),
    "themes": ("theme", "word"),
    "cases": ("cases",),
    "report": ("report",),
    "depositing": ("deposit", "rebuild"),
    "importing": ("import",),
    "removing": ("remove",),
    "forgetting": ("forget",),
    "status": ("status", "cancel"),
    "doctor": ("doctor",),
    "demo": ("demo",),
    # Few users need these.
    "worker": ("worker",),
    "replies": ("reparse", "parse"),
}


def parser(wanted: str | None = None) -> ArgumentParser:
    """Builds the parser of the command line: of all of it, or only of the group that holds the `wanted` command."""
    root = Parser(
        prog="weitrawl",
        description=_("Collect public Weibo data for research, with a true account of what was missed."),
        epilog=_(
            "A first study:\n"
            "  weitrawl login\n"
            "  weitrawl search 登革热 --since 2026-07-01\n"
            "  weitrawl export posts -o posts.csv"
        ),
    )
    root.add_argument("--version", action="version", version=__version__, help=_("show the version and exit"))
    commands = root.add_subparsers(required=True, metavar="COMMAND", title=_("commands"))

    def add(name: str, handler: Handler, summary: str) -> ArgumentParser:
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        command.set_defaults(handler=handler)
        return command

    for group in [group for group, names in GROUPS.items() if wanted in names] or GROUPS:
        import_module(f".{group}", __name__).register(add)
    return root
