"""Finding many words in many texts, whatever their width, case or script."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from itertools import chain
from typing import NamedTuple

from ...base import folding
from ...base.query import Query
from ...base.spans import Span

NOTHING: frozenset[str] = frozenset()

_MOST_CLUES = 10  # each costs SQLite a pass over every text
_CHINESE = range(0x4E00, 0xA000)


class Place(NamedTuple):
    """Represents one occurrence of a word: `text[start:end]` is the word as the text spells it."""

    start: int
    end: int
    word: str


class Finder:
    """Finds any number of words or names in a text, in one Aho-Corasick pass, also where they overlap."""

    def __init__(self, words: Iterable[str]) -> None:
        from daachorse import CharwiseDoubleArrayAhoCorasick

        words_by_spelling = defaultdict(list)
        for word in dict.fromkeys(filter(None, words)):
            for spelling in folding.spellings(word):
                words_by_spelling[spelling].append(word)
        self._words = list(words_by_spelling.values())
        self._search = CharwiseDoubleArrayAhoCorasick(list(words_by_spelling)).find_overlapping
        # Folding costs more than searching, so only those characters are folded that can be part of a word.
        letters = set("".join(words_by_spelling))
        variants = [variant for variant, plain in folding.variants().items() if not letters.isdisjoint(plain)]
        # Beyond the basic plane `re` would try each listed character in turn, so there it gets whole blocks.
        basic = re.escape("".join(variant for variant in variants if variant <= "\uffff"))
        blocks = "".join(f"{chr(block[0])}-{chr(block[-1])}" for block in folding.RARE_BLOCKS)
        self._replace_variants = re.compile(f"[{basic}{blocks}]").sub

    def find(self, text: str | None) -> frozenset[str]:
        """Gives the words that occur, as they were given."""
        if text and (found := self._search(self._replace_variants(_folded, text))):
            return frozenset([word for _start, _end, number in found for word in self._words[number]])
        return NOTHING

    def places(self, text: str) -> list[Place]:
        """Gives every occurrence of every word."""
        folded = folding.fold_characters(text)
        # One character may fold to several, as ㈱ does, which shifts all that follows.
        origin: range | list[int] = range(len(text))
        if len(folded) != len(text):
            origin = [index for index, character in enumerate(text) for _part in folding.fold_characters(character)]
        return [
            Place(origin[start], origin[end - 1] + 1, word)
            for start, end, number in self._search(folded)
            for word in self._words[number]
        ]

    def pieces(self, text: str) -> list[tuple[str, bool]]:
        """Cuts a text up for highlighting: each stretch comes with whether it is made of the words."""
        whole = Span(0, len(text))
        plain = list(whole.without(Span(start, end) for start, end, _word in self.places(text)))
        stretches = sorted(chain(((span, False) for span in plain), ((span, True) for span in whole.without(plain))))
        return [(text[start:end], is_word) for (start, end), is_word in stretches if start < end]


def clues(query: Query) -> set[str] | None:
    """Gives pieces of which one stands, unfolded, in any text that fits, so that SQLite can skip the other texts.

    None if there are no such pieces, or too many.
    """
    if query.kind == "all":
        return min(filter(None, map(clues, query.parts)), key=len, default=None)
    if query.kind == "not":
        return None
    found: set[str] = set()
    for pieces in map(clues, query.parts) if query.parts else map(_clues_to, folding.spellings(query.word)):
        if pieces is None or len(found := found | pieces) > _MOST_CLUES:
            return None
    return found


def _clues_to(spelling: str) -> set[str] | None:
    """The longest run of Chinese characters that have no other form, or else all the forms of one that has."""
    forms, characters = _other_forms(), [c for c in spelling if ord(c) in _CHINESE]
    if runs := "".join(c if c in characters and c not in forms else " " for c in spelling).split():
        return {max(runs, key=len)}
    return min(({character, *forms[character]} for character in characters), key=len, default=None)


@cache
def _other_forms() -> dict[str, list[str]]:
    forms = defaultdict(list)
    for variant, plain in folding.variants().items():
        for character in plain:
            forms[character].append(variant)
    return dict(forms)


def _folded(variant: re.Match[str]) -> str:
    return folding.variants().get(variant[0], variant[0])
