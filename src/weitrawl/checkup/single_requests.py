"""Sending single requests within a small budget, and noting how each fared."""

import re
import time
from collections.abc import Collection
from typing import Any

from msgspec import json

from ..base.diagnosis import Check, Diagnosis, Result
from ..base.errors import HumanCheck, LoginRequired, SiteUnreachable
from ..base.exchange import MAIN_REALM, REALMS, Front, Outcome, Request, Signal, Verdict
from ..base.i18n import _
from ..base.messages import Advice, Message
from ..base.records import Page, Post
from ..base.spans import Span
from ..crawl.meter import Meter
from ..fetch.visitor import Visitor
from ..site import reading, routes
from ..site.route import Access, Route

MOST_REQUESTS = 32
_MOST_REFUSALS = 3
_QUOTED = re.compile(r"""['"].*""", re.DOTALL)
_TELLING = re.compile(r"\S*\d{3,}\S*|\S*[^ -~]\S*")
_FIELD_NAME = re.compile("[a-z][A-Za-z_]{0,29}")
_OUTLINE_DEPTH, _LONGEST_OUTLINE = 4, 1500


class Exam:
    """Sends the requests of one run of `doctor` within its budget, and notes how each fared."""

    def __init__(self, visitor: Visitor, fronts: Collection[Front], diagnosis: Diagnosis, meter: Meter) -> None:
        self._visitor, self._fronts, self._meter = visitor, fronts, meter
        self.diagnosis = diagnosis
        self.realms = set(REALMS) if diagnosis.guest else set()
        self.posts: dict[str, Post] = {}  # all that the site has shown, to choose subjects from
        self.searched: tuple[str, Span] | None = None  # the word and window of the search page that was read
        self.now = int(time.time())
        self._pages: dict[str, Page | None] = {}
        self._refusals = 0

    async def check_login(self) -> None:
        """Finds the domains on which the login is alive. Raises if there is none."""
        for realm in REALMS:
            if self._visitor.http.cookies.has_session(realm) and await self._is_alive(realm):
                self.realms.add(realm)
        if not self.realms and any(check.result is Result.NOT_LOGGED_IN for check in self.diagnosis.checks):
            raise LoginRequired(Message(_("The login has expired."), advice=Advice.LOG_IN_AND_REPEAT))
        if not self.realms:
            raise SiteUnreachable(_("The login could not be checked, so nothing more was tried."))

    async def _is_alive(self, realm: str) -> bool:
        for route in routes.LOGIN_CHECKS[realm]:
            page, check = await self._send(route, {}, promised=False)
            if check.result in (Result.LOGIN, Result.NOTHING_TO_SHOW):
                self.diagnosis.checks[-1] = check._replace(result=Result.NOT_LOGGED_IN, entries=None)
                return False
            if page:
                return True
        return False

    async def first(
        self, route: Route, *, promised: bool = True, for_subjects: bool = False, **params: str
    ) -> Page | None:
        """Gives a route's first page, which is asked for only once. `promised` says that it cannot be empty."""
        if route.name not in self._pages and self._may_ask(route, for_subjects):
            self._pages[route.name] = (await self._send(route, {"page": "1"} | params, promised=promised))[0]
        return self._pages.get(route.name)

    async def again_if_empty(self, route: Route, **params: str) -> bool:
        """Tries a route that has just come back empty on another subject, whose result then stands. Tells if it did."""
        checks = self.diagnosis.checks
        if (checks[-1].route, checks[-1].result) != (route.name, Result.EMPTY) or not self._may_ask(route, False):
            return False
        del checks[-1], self._pages[route.name]
        await self.first(route, promised=True, for_subjects=False, **params)
        return True

    async def plain(self, route: Route, **params: str) -> None:
        """Tries a route that has no pages, and that would pass a page number on to the site."""
        if route.name not in self._pages and self._may_ask(route, for_subjects=False):
            self._pages[route.name] = (await self._send(route, params, promised=True))[0]

    async def later(self, route: Route, number: int, **params: str) -> Page | None:
        """Asks for a later page, if the budget allows."""
        if not self._may_ask(route, for_subjects=False):
            return None
        return (await self._send(route, {"page": str(number)} | params, promised=False))[0]

    def page_of(self, route: Route) -> Page | None:
        """Gives a route's first page, if that has been read."""
        return self._pages.get(route.name)

    def _may_ask(self, route: Route, for_subjects: bool) -> bool:
        realm, guest = route.front.realm, self.diagnosis.guest
        # A guest's first request on a realm also fetches the identity.
        cost = 1 + (guest and not self._visitor.http.cookies.has_session(realm))
        if self._visitor.requests + cost > MOST_REQUESTS or not (for_subjects or route.front in self._fronts):
            return False
        if guest and route.access is Access.LOGIN:
            return for_subjects and route.front == MAIN_REALM
        return realm in self.realms or route.access is Access.ANYONE

    async def _send(self, route: Route, params: dict[str, str], *, promised: bool) -> tuple[Page | None, Check]:
        request, checks = Request(route.name, params), self.diagnosis.checks
        try:
            # With a login, `visit` would spend requests on checking it again.
            outcome = await (self._visitor.visit if self.diagnosis.guest else self._visitor.ask)(request)
        except HumanCheck:
            checks.append(Check(route.name, route.front, Result.CHALLENGE))
            raise
        finally:
            self._meter.requests = self.diagnosis.requests = self._visitor.requests
        self.now, result = outcome.at, reading.read(request, outcome)
        checks.append(check := _judged(route, outcome, result, promised)._replace(page=int(params.get("page", 1))))
        self._meter.report()
        self._refusals += check.result in (Result.THROTTLED, Result.NO_ANSWER)
        if self._refusals == _MOST_REFUSALS:
            raise SiteUnreachable(_("Weibo keeps refusing requests or cannot be reached, so nothing more was tried."))
        if not isinstance(result, Page) or result.gone:
            return None, check
        self.posts |= {post.id: post for post in result.posts}
        return result, check


def _judged(route: Route, outcome: Outcome, result: Page | Verdict, promised: bool) -> Check:
    check = Check(route.name, route.front, Result.WORKS, outcome.status)
    if isinstance(result, Page):
        entries = result.rows or len(result.users)
        if result.rejected:
            check = check._replace(result=Result.PARTLY_READ, problem=_impersonal(result.rejected[0]))
        elif result.gone or not entries:
            is_excused = result.gone or result.notice or not promised
            check = check._replace(result=Result.NOTHING_TO_SHOW if is_excused else Result.EMPTY)
        return check._replace(entries=entries)
    check = check._replace(result=Result(result.signal.value))
    if result.signal is not Signal.NOT_UNDERSTOOD:
        return check
    # The site's own words are left out, since they may name anybody.
    problem = _impersonal(result.detail) if outcome.verdict.signal is Signal.OK else ""
    try:
        outline = _outline(json.decode(outcome.body), _OUTLINE_DEPTH)[:_LONGEST_OUTLINE]
    except (ValueError, RecursionError):
        outline = ""
    return check._replace(problem=problem, outline=outline)


def _impersonal(complaint: str) -> str:
    """A parser puts what it quotes in quotation marks, and names a record by its number."""
    return _TELLING.sub("*", _QUOTED.sub("*", complaint))[:200]


def _outline(node: Any, depth: int) -> str:
    """Field names without values. A key that is no plain name may be an id, and is left out."""
    if isinstance(node, list):
        return f"[{_outline(node[0], depth) if node else ''}]"
    if not isinstance(node, dict):
        return ""
    names = filter(_FIELD_NAME.fullmatch, node if depth else ())
    return "{" + " ".join(name + _outline(node[name], depth - 1) for name in names) + "}"
