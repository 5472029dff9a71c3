"""The values that the library's options take, for editors and type checkers, and the check of a given one."""

from collections.abc import Collection, Iterable
from typing import Literal, TypeVar, cast

from .errors import BadInput
from .i18n import _
from .messages import Message, option

Choice = TypeVar("Choice", bound=str)
Names = str | int | Iterable[str | int]

Via = Literal["weibo.com", "m.weibo.cn", "weibo.cn"]
Follow = Literal["following", "followers", "both"]
TableName = Literal[
    "posts",
    "users",
    "comments",
    "articles",
    "likes",
    "edges",
    "hot",
    "coverage",
    "counts",
    "edits",
    "availability",
    "flags",
    "labels",
    "tokens",
    "words",
    "contrast",
    "themes",
    "assignments",
    "influence",
    "shares",
    "trend",
    "regions",
    "cases",
    "lags",
    "forecast",
]
PeriodUnit = Literal["hour", "day", "week", "month", "all"]
EarsMethod = Literal["c1", "c2"]
NetworkName = Literal["follows", "reposts", "replies", "mentions"]
WordNetworkName = Literal["words", "hashtags"]
ToolName = Literal["weibo-search", "weibo-crawler", "weiboSpider"]
MediaType = Literal["picture", "live_photo", "video", "comment_picture"]
Language = Literal["en", "zh"]


def one_of(choices: Collection[Choice], value: str, parameter: str) -> Choice:
    """Checks that a value, which was given as the library's keyword `parameter`, is among the choices."""
    if value not in choices:
        message = _("{name} must be one of: {choices}.")
        raise BadInput(Message(message, name=option(parameter), choices=", ".join(choices)))
    return cast(Choice, value)
