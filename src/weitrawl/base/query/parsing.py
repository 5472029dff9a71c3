"""Reading a query as users type it, with Chinese or Western punctuation."""

import re
from typing import Literal, NamedTuple, cast

from ..errors import BadInput
from ..i18n import _, printable
from .tree import Query, all_of, any_of, none_of, word

LONGEST_WORD = 100  # characters
MOST_WORDS = 20_000
DEEPEST = 20  # brackets and negations inside each other
_LONGEST_TEXT = 2**20

_Kind = Literal["word", "or", "and", "not", "open", "close", "end"]
_OPERATORS: dict[str, _Kind] = {
    **dict.fromkeys(("or", "或", "或者"), "or"),
    **dict.fromkeys(("and", "且", "并且", "&", "&&", "＆", "+", "＋"), "and"),
    **dict.fromkeys(("not", "非"), "not"),
}
_OR = ",，、;；|｜\t\r\n"
_ENDS_WORD = rf'\s{_OR}()（）"＂“”「」『』'
_TOKEN = re.compile(
    "|".join(
        (
            rf"(?P<or>[{_OR}])|(?P<space>\s)|(?P<open>[(（])|(?P<close>[)）])|(?P<not>[-－](?=[^-－\s]))",
            '"(?P<straight>(?:[^"]|"")*+)"',  # a doubled quote stands for itself
            "“(?P<curly>(?:[^”]|””)*+)”",
            '[“”＂](?P<mixed>[^“”＂"]*)[“”＂"]',  # input methods often get curly quotes the wrong way round
            "[「『](?P<corner>[^」』]*)[」』]",
            "['‘](?P<single>.*?)['’](?![A-Za-z])",
            """(?P<unpaired>["＂“”「」『』'‘])""",
            rf"(?P<hashtag>[#＃][^#＃\s][^#＃\t\r\n]*(?<![\s{_OR}(（-])[#＃])",
            rf"(?P<bare>(?:[^{_ENDS_WORD}]|(?<=[0-9]),(?=[0-9]{{3}}(?![0-9])))++)",  # 1,000 is one word
        )
    )
)
_NOT_TEXT = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")
_INVISIBLE = re.compile("[\ufeff\u200b]")


class _Token(NamedTuple):
    kind: _Kind
    text: str


def parse(text: str) -> Query:
    """Reads a query that a user typed. Raises BadInput, with the cause, if it cannot be read."""
    if text.isalnum() and len(text) <= LONGEST_WORD and text.lower() not in _OPERATORS:
        return word(text)  # a topic may list thousands of these
    if len(text) > _LONGEST_TEXT or _NOT_TEXT.search(text):
        raise _too_long(text)
    text = _INVISIBLE.sub("", text)
    return _Parser(text, _tokens(text)).whole()


def is_blank(text: str) -> bool:
    """Tells whether a text holds only spaces and separators, as an empty row of a file does."""
    return not re.search(rf"[^\s{_OR}\ufeff\u200b]", text)


def needs_quotes(literal: str) -> bool:
    """Tells whether a word would be read as something else if it were written without quotes."""
    found = _TOKEN.match(literal)
    if not found or found.end() < len(literal) or found.lastgroup not in ("bare", "hashtag"):
        return True
    return literal.lower() in _OPERATORS or (found.lastgroup == "bare" and literal[0] in "#＃-－")


def _tokens(text: str) -> list[_Token]:
    tokens, words = [], 0
    for found in _TOKEN.finditer(text):
        group = found.lastgroup or ""
        value = found[group]
        if group in ("or", "open", "close", "not"):
            tokens.append(_Token(cast(_Kind, group), value))
        elif group == "unpaired":
            raise _unreadable(text, _("the quotation mark {mark} has no partner").format(mark=value))
        elif group == "bare" and value.lower() in _OPERATORS:
            tokens.append(_Token(_OPERATORS[value.lower()], value))
        elif group != "space":
            tokens.append(_Token("word", _literal(group, value, text)))
            if (words := words + 1) > MOST_WORDS:
                raise BadInput(_("A query or a topic has at most {most:,} words.").format(most=MOST_WORDS))
    return [*tokens, _Token("end", "")]


def _literal(group: str, value: str, text: str) -> str:
    """The text that a word, a hashtag or a quoted phrase stands for."""
    if group == "straight":
        value = value.replace('""', '"')
    elif group == "curly":
        value = value.replace("””", "”")
    value = " ".join(value.replace("＃", "#").split())
    if group == "bare" and not value.strip("#"):
        raise _unreadable(text, _("a # stands without a word"))
    if group == "bare" and value[0] in "-－":
        raise _unreadable(text, _("a single minus must stand right before the word to leave out"))
    if group == "bare" and value.startswith("#") and value.count("#") == 1:
        value += "#"
    if not value:
        raise _unreadable(text, _("there is nothing between the quotation marks"))
    if len(value) > LONGEST_WORD:
        raise _too_long(value)
    return value


class _Parser:
    """Builds a query from its tokens. "Not" binds most tightly, then "all of", then "any of"."""

    def __init__(self, text: str, tokens: list[_Token]) -> None:
        self._text, self._waiting = text, tokens[::-1]

    def whole(self) -> Query:
        query = self._any(0)
        if self._next == "close":
            raise _unreadable(self._text, _("a bracket is closed that was not opened"))
        return query

    @property
    def _next(self) -> _Kind:
        return self._waiting[-1].kind

    def _any(self, depth: int) -> Query:
        # Spare separators do no harm, as in a list that was copied from a spreadsheet.
        parts = []
        while self._next not in ("close", "end"):
            if self._next == "or":
                self._waiting.pop()
            else:
                parts.append(self._all(depth))
        if not parts:
            raise _unreadable(self._text, _("a word is missing"))
        return any_of(parts)

    def _all(self, depth: int) -> Query:
        parts = [self._one(depth)]
        while self._next not in ("or", "close", "end"):
            if self._next == "and":
                self._waiting.pop()
            parts.append(self._one(depth))
        return all_of(parts)

    def _one(self, depth: int) -> Query:
        if depth > DEEPEST:
            raise _unreadable(self._text, _("it is nested more than {most} levels deep").format(most=DEEPEST))
        token = self._waiting.pop()
        if token.kind == "word":
            return word(token.text)
        if token.kind == "not":
            return none_of([self._one(depth + 1)])
        if token.kind != "open":
            raise _unreadable(self._text, _("a word is missing"))
        inner = self._any(depth + 1)
        if self._waiting.pop().kind != "close":
            raise _unreadable(self._text, _("a bracket is not closed"))
        return inner


def _unreadable(text: str, cause: str) -> BadInput:
    message = _('Cannot read the query “{text}”: {cause}. To look for such signs themselves, put them in quotes: "…"')
    return BadInput(message.format(text=printable(text, 60), cause=cause))


def _too_long(text: str) -> BadInput:
    return BadInput(_("“{text}” is too long to search for, or is not text.").format(text=printable(text, 40)))
