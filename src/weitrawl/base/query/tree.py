"""What a query is, and which texts it accepts."""

from collections.abc import Iterable, Set
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from ..folding import fold, fold_characters, spellings

_MOST_ALTERNATIVES = 1000  # made by multiplying out brackets
_MOST_CONDITIONS = 500_000  # in all the alternatives together


@dataclass(frozen=True)
class Query:
    """Represents a condition on the words of a text. Make one with `parse`, `word`, `all_of`, `any_of` or `none_of`.

    A "word" is any literal stretch of text, so phrases and hashtags are words too. It is kept as it was typed.
    """

    kind: Literal["word", "all", "any", "not"]
    word: str = ""
    parts: tuple["Query", ...] = ()

    def matches(self, *texts: str | None) -> bool:
        """Tells whether the texts, taken together, fit: usually a post's own text and that of its original.

        For many posts or many words, `accepts` with a `Finder` is quicker.
        """
        text = "\n".join(filter(None, texts))
        found = {word for word in self.words if word in text}
        if len(found) < len(self.words):
            folded = fold_characters(text)
            found = {word for word, ways in self._spellings.items() if any(way in folded for way in ways)}
        return self.accepts(found)

    def accepts(self, found: Set[str]) -> bool:
        """Tells whether a text fits, given those of `words` that it holds."""
        if self.kind == "word":
            return self.word in found
        words, others = self._words_and_other_parts
        if self.kind == "all":
            return words <= found and all(part.accepts(found) for part in others)
        holds_any = not words.isdisjoint(found) or any(part.accepts(found) for part in others)
        return holds_any == (self.kind == "any")

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Lists every word that has to be looked for, wanted or not."""
        return tuple(dict.fromkeys(word for word, _is_wanted in self._leaves(True)))

    @cached_property
    def wanted(self) -> tuple[str, ...]:
        """Lists the words that count in a text's favour, which are the ones to show as its keywords."""
        return tuple(dict.fromkeys(word for word, is_wanted in self._leaves(True) if is_wanted))

    @property
    def conditions(self) -> tuple["Query", ...]:
        """Lists the parts that must all hold. A query that is not an "all of" is its own only condition."""
        return self.parts if self.kind == "all" else (self,)

    @property
    def required(self) -> tuple[str, ...]:
        """Lists the words that are conditions of their own, and so stand in every text that fits."""
        return tuple(part.word for part in self.conditions if part.kind == "word")

    @cached_property
    def alternatives(self) -> tuple["Query", ...]:
        """Multiplies out the brackets: a text fits the query exactly if it fits one of these. See their `required`.

        A bracket that would make too many is left as it is, so that an alternative then requires fewer words.
        """
        if self.kind == "any":
            return _distinct(alternative for part in self.parts for alternative in part.alternatives)
        if self.kind != "all":
            return (self,)
        rows: list[list[Query]] = [[]]
        for part in self.parts:
            choices = part.alternatives
            count = len(rows) * len(choices)
            is_small = (len(rows) == 1 or count <= _MOST_ALTERNATIVES) and count * len(self.parts) <= _MOST_CONDITIONS
            if len(choices) > 1 and is_small:
                rows = [[*row, choice] for row in rows for choice in choices]
            else:
                for row in rows:
                    row.append(part)
        return _distinct(map(all_of, rows))

    @cached_property
    def key(self) -> object:
        """Identifies a query whatever the order, script, width and case of its words."""
        return fold(self.word) if self.kind == "word" else (self.kind, frozenset(part.key for part in self.parts))

    @cached_property
    def demanded(self) -> frozenset[object]:
        """Gives the `key` of each condition."""
        return frozenset([part.key for part in self.conditions])

    @cached_property
    def implied(self) -> frozenset[object]:
        """Gives the `key` of each condition, and of each word in a required phrase."""
        keys = [part.key for part in self.conditions]
        return frozenset(keys + [piece for key in keys if isinstance(key, str) for piece in key.split()])

    def _leaves(self, is_wanted: bool) -> Iterable[tuple[str, bool]]:
        if self.kind == "word":
            yield self.word, is_wanted
        for part in self.parts:
            yield from part._leaves(is_wanted != (self.kind == "not"))

    @cached_property
    def _words_and_other_parts(self) -> tuple[frozenset[str], list["Query"]]:
        """A topic may list thousands of words, which one operation on sets then settles."""
        words = frozenset(part.word for part in self.parts if part.kind == "word")
        return words, [part for part in self.parts if part.kind != "word"]

    @cached_property
    def _spellings(self) -> dict[str, set[str]]:
        return {word: spellings(word) for word in self.words}


def word(text: str) -> Query:
    """Makes the query for one literal word or phrase. Nothing in it is an operator."""
    return Query("word", text)


def all_of(queries: Iterable[Query]) -> Query:
    """Makes the query that a text fits if it fits each of these."""
    return _joined("all", queries)


def any_of(queries: Iterable[Query]) -> Query:
    """Makes the query that a text fits if it fits at least one of these."""
    return _joined("any", queries)


def none_of(queries: Iterable[Query]) -> Query:
    """Makes the query that a text fits if it fits none of these."""
    either = any_of(queries)
    parts = either.parts if either.kind == "any" else (either,)
    return all_of(part.parts[0] if part.kind == "not" else Query("not", parts=(part,)) for part in parts)


def _joined(kind: Literal["all", "any"], queries: Iterable[Query]) -> Query:
    parts = _distinct(part for query in queries for part in (query.parts if query.kind == kind else (query,)))
    return parts[0] if len(parts) == 1 else Query(kind, parts=parts)


def _distinct(queries: Iterable[Query]) -> tuple[Query, ...]:
    # Other spellings of one word are kept, since the site may find other posts for them.
    return tuple(dict.fromkeys(queries))
