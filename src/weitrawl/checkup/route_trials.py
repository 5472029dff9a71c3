"""Which routes are tried, most needed first. Every subject is something that the site has just shown."""

import re
from collections import Counter
from collections.abc import Iterable
from operator import attrgetter

from ..base import background, pacing
from ..base.beijing import DAY, hour_ceiling
from ..base.diagnosis import Diagnosis
from ..base.errors import WeitrawlError
from ..base.exchange import Front
from ..base.records import Post
from ..base.settings import Settings
from ..base.spans import Span
from ..base.time_left import TimeLeft
from ..crawl import usable_routes
from ..crawl.meter import Meter
from ..fetch.cookies import FILE_NAME, Cookies
from ..fetch.guest import GuestVisitor
from ..fetch.visitor import Visitor, visiting
from ..site import catalogue
from ..site.com import articles as com_articles
from ..site.com import hot as com_hot
from ..site.com import posts as com_posts
from ..site.com import responses as com_responses
from ..site.com import supertopics as com_supertopics
from ..site.lite import posts as lite_posts
from ..site.mobile import accounts as mobile_accounts
from ..site.mobile import posts as mobile_posts
from ..site.route import Route
from ..site.routes import ROUTES
from ..site.search import page as search_page
from .questions import Questions
from .single_requests import MOST_REQUESTS, Exam

_TWO_CHARACTERS = re.compile("(?=([一-鿿]{2}))")
_SUPERTOPIC_TAG = re.compile(r"#([^#]{1,40})\[超话\]#")
_EVERYDAY_WORD = "今天"


def examine(settings: Settings, via: str | None, meter: Meter) -> Diagnosis:
    """Tries the site's routes within a small budget of requests, and gives what it found."""
    folder = settings.login_folder
    diagnosis = Diagnosis(simulated=bool(settings.simulator), guest=not (folder / FILE_NAME).exists())

    def estimate() -> TimeLeft:
        left = MOST_REQUESTS - diagnosis.requests
        return TimeLeft.exactly(left, pacing.duration({Front(via or Front.COM): left}, settings.pace))

    async def work() -> None:
        cookies = Cookies.of_guest(folder) if diagnosis.guest else Cookies.saved_in(folder)
        async with visiting(settings, cookies, meter.waiting, GuestVisitor if diagnosis.guest else Visitor) as visitor:
            exam = Exam(visitor, usable_routes.VIA[via] if via else tuple(Front), diagnosis, meter)
            questions = Questions(exam)
            try:
                if not diagnosis.guest:
                    await exam.check_login()
                    questions.login()
                await _rounds(exam, questions)
            except WeitrawlError as fault:
                diagnosis.stopped_by = fault

    meter.estimate = estimate
    background.run(work())
    diagnosis.untried = sorted(ROUTES.keys() - {check.route for check in diagnosis.checks})
    return diagnosis


async def _rounds(exam: Exam, questions: Questions) -> None:
    await exam.plain(com_hot.HOT_LIST)
    await _find_subjects(exam)
    if not exam.posts:
        return
    post = max(exam.posts.values(), key=lambda shown: (shown.comments or 0, shown.reposts or 0))
    uid = max(exam.posts.values(), key=lambda shown: (bool(shown.author.verified), shown.comments or 0)).author.id
    # The slow fronts are spread out, so that weibo.com's requests fill their waits.
    await exam.plain(catalogue.PROFILE[0], uid=uid)
    await exam.first(com_posts.TIMELINE, uid=uid)
    await exam.first(mobile_posts.TIMELINE, uid=uid)
    questions.large_pages()
    questions.same_timeline()
    await questions.date_search(uid)
    await _search(exam, search_page.RESULTS)
    if exam.searched:
        await questions.deep_pages(*exam.searched)
    await questions.json_search(_common_word(exam))
    await exam.plain(com_posts.POST, id=post.id)
    await exam.first(lite_posts.TIMELINE, uid=uid)
    await _supertopic(exam, questions)
    await _article(exam)
    posts = dict.fromkeys(("comments", "likes", "reposts"), post)
    await _lists(exam, uid, posts, slice(1))
    await questions.following_cap(uid)
    await questions.timeline_depth(com_posts.TIMELINE, uid)
    await questions.timeline_depth(mobile_posts.TIMELINE, uid)
    await _replies(exam)
    await questions.last_page("reposts", posts["reposts"].id)
    await questions.last_page("likes", posts["likes"].id)
    await exam.plain(catalogue.DETAILS[0], uid=uid)
    await _lists(exam, uid, posts, slice(1, None))
    await _the_rest(exam, uid, post)


async def _find_subjects(exam: Exam) -> None:
    await exam.first(com_hot.CHANNEL, for_subjects=True, id=com_hot.GENERAL)
    for route in (search_page.RESULTS, com_posts.SEARCH, lite_posts.SEARCH):
        if not exam.posts:
            await _search(exam, route, for_subjects=True)


async def _search(exam: Exam, route: Route, *, for_subjects: bool = False) -> None:
    until = hour_ceiling(exam.now)
    window = {"since": str(until - 30 * DAY), "until": str(until)}
    word = _common_word(exam)
    page = await exam.first(route, for_subjects=for_subjects, promised=bool(exam.posts), q=word, **window)
    if page and route is search_page.RESULTS and not exam.searched:
        exam.searched = word, Span(until - 30 * DAY, until)


def _common_word(exam: Exam) -> str:
    pairs = Counter(pair for post in exam.posts.values() for pair in dict.fromkeys(_TWO_CHARACTERS.findall(post.text)))
    if pairs:
        return str(pairs.most_common(1)[0][0])
    hot_list = exam.page_of(com_hot.HOT_LIST)
    return (
        next((entry.word for entry in hot_list.hot_words if entry.rank), _EVERYDAY_WORD) if hot_list else _EVERYDAY_WORD
    )


async def _supertopic(exam: Exam, questions: Questions) -> None:
    """Takes the super-topic that the site's posts name most often, or else any that has a common word in its name."""
    named = Counter(name for post in exam.posts.values() for name in _SUPERTOPIC_TAG.findall(post.text))
    word = named.most_common(1)[0][0] if named else _common_word(exam)
    found = await exam.first(com_supertopics.BY_NAME, promised=bool(named), q=word)
    if found and (supertopic_id := next(iter(found.supertopics), None)):
        await exam.first(com_supertopics.FEED, promised=bool(named), id=supertopic_id)
        await questions.supertopic_order(supertopic_id)


async def _article(exam: Exam) -> None:
    posts = (shown for post in exam.posts.values() for shown in (post, post.original) if shown)
    if article_id := next((post.article_id for post in posts if post.article_id), None):
        await exam.plain(com_articles.ARTICLE, id=article_id)


async def _lists(exam: Exam, uid: str, posts: dict[str, Post], choices: slice) -> None:
    """Tries the lists of an account, and those of the `posts` for each kind. It swaps a post that shows nothing."""
    for kind in ("comments", "following", "likes", "reposts", "followers"):
        spec = catalogue.LISTS[kind]
        for route in spec.routes[choices]:
            post = posts.get(kind)
            subject = {spec.key: post.id if post else uid}
            await exam.first(route, promised=bool(post and getattr(post, kind)), for_subjects=False, **subject)
            other = _by_another_author(exam, post, kind) if post else None
            if other and await exam.again_if_empty(route, **{spec.key: other.id}):
                posts[kind] = other


def _by_another_author(exam: Exam, post: Post, kind: str) -> Post | None:
    """An author can hide comments and likes, so one empty list does not show that its route has failed."""
    others = (shown for shown in exam.posts.values() if getattr(shown, kind) and shown.author.id != post.author.id)
    return max(others, key=attrgetter(kind), default=None)


async def _replies(exam: Exam) -> None:
    comments = page.comments if (page := exam.page_of(com_responses.COMMENTS)) else []
    if thread := next((comment for comment in comments if comment.replies), None):
        await exam.first(com_responses.REPLIES, id=thread.id)


async def _the_rest(exam: Exam, uid: str, post: Post) -> None:
    """The other fallbacks and the rarer routes, as far as the budget goes."""
    await _each(exam, catalogue.POST, id=post.id)
    await _each(exam, (*catalogue.PROFILE, *catalogue.DETAILS), uid=uid)
    await _each(exam, (com_hot.CHANNELS, *catalogue.HOT_LIST))
    await exam.plain(mobile_accounts.NAMED, screen_name=post.author.name)
    await _article(exam)  # more posts have been seen by now
    await _search(exam, lite_posts.SEARCH)
    if own := [shown.created_at for shown in exam.posts.values() if shown.author.id == uid]:
        await exam.first(lite_posts.DATED_TIMELINE, uid=uid, since=str(min(own)), until=str(max(own) + 1))
    if album := next((shown for shown in exam.posts.values() if (shown.picture_count or 0) > 1), None):
        await exam.plain(lite_posts.PICTURES, id=album.id)


async def _each(exam: Exam, routes: Iterable[Route], **params: str) -> None:
    for route in routes:
        await exam.plain(route, **params)
