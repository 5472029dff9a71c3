"""The filter `--exclude`: which kinds of post it can leave out, and what it needs to do so."""

import re
from collections.abc import Iterable

from ...base.choices import one_of
from ...base.errors import BadInput
from ...base.i18n import _
from ...base.messages import Message
from ...base.phrases import listed
from ...store.content import records
from ...store.database import Connection

# In the order in which a report takes them off: what the site tells comes before what is judged from the text.
EXCLUSIONS = ("reposts", "organisations", "ads", "duplicates")

_SPELLINGS = {"organizations": "organisations", "advertisements": "ads"}


def read(db: Connection, given: Iterable[str]) -> tuple[str, ...]:
    """Reads names with commas between them, and gives this connection the flags that they need."""
    names = [name for text in given for name in re.split(r"[,，\s]+", text.lower()) if name] or [""]
    wanted = {one_of(EXCLUSIONS, _SPELLINGS.get(name, name), "exclude") for name in names}
    if "organisations" in wanted and records.has_unread_badges(db):
        message = _("This study was collected before weitrawl stored which accounts are organisations.")
        raise BadInput(Message(message, advice=_("{command.reparse} fills that in, without a request.")))
    if wanted & {"ads", "duplicates"}:
        from . import flags  # loads numpy

        flags.prepare(db, "posts")
        flags.prepare(db, "comments")
    return tuple(name for name in EXCLUSIONS if name in wanted)


def name_of(exclusion: str) -> str:
    """Names what an exclusion leaves out, for the middle of a sentence."""
    return {
        "reposts": _("reposts"),
        "organisations": _("verified organisations"),
        "ads": _("advertisements"),
        "duplicates": _("near-duplicates"),
    }[exclusion]


def clause(exclusions: tuple[str, ...]) -> str:
    """States the filter."""
    return _("without {kinds}").format(kinds=listed(map(name_of, exclusions)))
