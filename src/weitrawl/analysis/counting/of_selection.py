"""The sample behind a selection: which of its searches are estimated, and what its posts weigh."""

from dataclasses import replace
from typing import NamedTuple

from ...store.collecting import probes
from ...store.content import deposits
from ...store.database import Connection
from ...store.queries import series
from ...store.queries.selection import Selection
from ..selection.sources import Source, list_ids, sources
from .sample import Sample
from .word_sample import WordSample, clipped


class SampledWord(NamedTuple):
    """Describes a search of which only a sample is held in some periods."""

    word: str
    pages: int  # that `count` read for it; 0 if it was only searched for
    overflows: bool  # a search met hours that hold more than the site shows


def sample_of(db: Connection, source: Source) -> Sample:
    """Gives a source's posts as a sample. Where some searches were made for just what is selected, they alone speak."""
    if source.kind.name != "search":
        return Sample(db, ())
    return Sample(db, sorted(list_ids(source.needs) if source.is_answer else source.lists))


def weights(db: Connection, selection: Selection) -> dict[str, float]:
    """Gives, by id, the number of posts that each selected post stands for. One that is not listed has weight 1."""
    found = deposits.weights(db)  # a rebuilt study has no pages of its own to weigh by
    for source in sources(db, selection) if sampled_words(db, selection) else ():
        for post_id, weight in sample_of(db, source).weights().items():
            found[post_id] = found.get(post_id, 1) + weight - 1
    return found


def sampled_words(db: Connection, selection: Selection) -> list[SampledWord]:
    """Gives the selection's searches of which only a sample is held somewhere in its dates."""
    lists = series.post_lists(db, selection)
    searches = (key for key, listing in lists.items() if listing.kind == "search")
    found = [word for word in (WordSample(db, key) for key in searches) if clipped(word.unread, selection.span)]
    if found and selection.topics:
        by_words = replace(selection, lists=tuple(lists.keys() & series.searches(db).keys()))  # others cannot matter
        for source in sources(db, by_words):
            if source.is_answer and source.kind.name == "search":
                found = [word for word in found if word.list_id in list_ids(source.needs)]
    return [
        SampledWord(
            word.listing.subject,
            probes.count(db, word.list_id, selection.span) if word.counted else 0,
            overflows=word.unread != word.counted,
        )
        for word in found
    ]
