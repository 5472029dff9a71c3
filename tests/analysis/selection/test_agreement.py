"""Every finding agrees with the export of posts, in studies that mix all sources, under any filters."""

import random
from collections import Counter
from typing import NamedTuple

import pytest

from tests.filling import post
from tests.report.studies import Read
from tests.support import DAY, JUNE_1
from weitrawl.base import beijing
from weitrawl.base.coverage import Listing, Reason, State
from weitrawl.base.records import User
from weitrawl.store.queries import pieces
from weitrawl.web import study_data

WORDS, DAYS = ("登革热", "疟疾", "医院"), 24
PEOPLE = [User(id=f"100000000{number}", name=f"用户{number}") for number in range(1, 5)]
UNREAD = [(State.LIMITED, Reason.CANCELLED), (State.LIMITED, Reason.MAX_PAGES), (State.FAILED, Reason.NO_ANSWER)]
SOURCES = {"search": "search", "timelines": "timeline", "reposts": "reposts", "import": "import"}


class Mixed(NamedTuple):
    lists: dict  # the posts of each listing
    original: object
    searched: list


def mix(filled, rng):
    """Two searches, two timelines, a list of reposts and a file, which overlap, with caps, gaps and loose hits."""

    def invent(**fields):
        text = "，".join([word for word in WORDS if rng.random() < 0.4] + ["今天"])
        region = rng.choice([None, "广东", "广东省", "云南"])
        return post(text, rng.uniform(0, DAYS), rng.choice(PEOPLE), ip_region=region, **fields)

    original = post(WORDS[0], 0.1, PEOPLE[0])
    world = [original, *(invent() for _ in range(90)), *(invent(original=original) for _ in range(15))]
    searched, lists = list(WORDS[: rng.randint(1, 2)]), {}
    by_time = {Listing("search", word): lambda one, word=word: word in whole_text(one) for word in searched}
    for user in PEOPLE[: rng.randint(0, 2)]:
        by_time[Listing("timeline", user.id)] = lambda one, user=user: one.author is user
    for listing, belongs in by_time.items():
        since, until = sorted(rng.sample(range(DAYS + 1), 2))
        gap = rng.uniform(since, until)
        filled.cover(since, until, listing)
        filled.cover(gap, min(until, gap + rng.choice((0.05, 3))), listing, *rng.choice([*UNREAD, ("limited", "cap")]))
        inside = [one for one in world if JUNE_1 + since * DAY <= one.created_at < JUNE_1 + until * DAY]
        lists[listing] = [one for one in inside if belongs(one) and rng.random() < 0.9]
    lists[Listing("reposts", original.id)] = [one for one in world if one.is_repost and rng.random() < 0.8]
    lists[Listing("import", "old")] = rng.sample(world, rng.choice((0, 12)))
    for listing, posts in lists.items():
        filled.keep(posts, listing)
    filled.cover(None, 10**5, Listing("reposts", original.id))
    filled.keep([post("别的", rng.uniform(0, DAYS))], loose=True)
    filled.add_topic("就医", "医院", "疟疾")
    return Mixed(lists, original, searched)


def whole_text(one):
    return one.text + (one.original.text if one.original else "")


def some_filters(rng, mixed):
    """Filters, each with the test that a post must pass."""
    word, people, sources = rng.choice(mixed.searched), rng.sample(PEOPLE, 2), rng.sample(list(SOURCES), 2)
    first, last = sorted(JUNE_1 + rng.randrange(DAYS * 24) * 3600 + offset for offset in (0, 1800))
    listed = {one.id for key, posts in mixed.lists.items() for one in posts if key.kind in map(SOURCES.get, sources)}
    known = {one.author.id for posts in mixed.lists.values() for one in posts}
    topics = {
        word: lambda one: word in whole_text(one),
        "就医": lambda one: "医院" in whole_text(one) or "疟疾" in whole_text(one),
        "mosquito": lambda one: "登革热" in whole_text(one) or "疟疾" in whole_text(one),
    }
    names = rng.sample(list(topics), rng.randint(1, 2))
    every = {
        "topic": (names, lambda one: all(topics[name](one) for name in names)),
        "matching": ("医院 -疟疾", lambda one: "医院" in whole_text(one) and "疟疾" not in whole_text(one)),
        "since": (beijing.iso(first), lambda one: one.created_at >= first),
        "until": (beijing.iso(last), lambda one: one.created_at < last),
        "accounts": ([user.id for user in people], lambda one: one.author in people and one.author.id in known),
        "originals_only": (True, lambda one: not one.is_repost),
        "region": (rng.choice(("广东", "Guangdong")), lambda one: one.ip_region in ("广东", "广东省")),
        "post": (mixed.original.id, lambda one: mixed.original.id in (one.id, one.repost_of)),
        "source": (sources, lambda one: one.id in listed),
    }
    return {name: every[name] for name in rng.sample(list(every), rng.choice((0, 1, 1, 2, 2, 3)))}


def explored(study, **filters):
    return {row["id"] for row in study.find_posts(count=1000, **filters).posts}


@pytest.mark.parametrize("seed", range(6))
def test_the_trend_sums_to_the_export_under_every_filter(filled, seed, monkeypatch):
    monkeypatch.setattr(pieces, "SIZE", (3, 20, pieces.SIZE)[seed % 3])
    rng = random.Random(seed)
    mixed = mix(filled, rng)
    held = {one.id: one for posts in mixed.lists.values() for one in posts}.values()
    for _ in range(12):
        chosen = some_filters(rng, mixed)
        filters = {name: value for name, (value, _test) in chosen.items()}
        wanted = [one for one in held if all(passes(one) for _value, passes in chosen.values())]
        exported = [row for row in filled.rows("posts", **filters) if not row["loose"]]
        assert {row["id"] for row in exported} == {one.id for one in wanted} == explored(filled, **filters), filters

        daily = list(filled.rows("trend", **filters))
        assert {row["date"]: row["posts"] for row in daily if row["posts"]} == Counter(
            row["created_at"][:10] for row in exported
        ), filters
        assert len({row["date"] for row in daily}) == len(daily)
        by = rng.choice(("hour", "week", "month", "all"))
        assert sum(filter(None, filled.column("trend", "posts", by=by, **filters))) == len(wanted), (by, filters)
        if wanted:
            authors = len({one.author.id for one in wanted})
            assert filled.column("trend", "posts", "authors", by="all", **filters) == [(len(wanted), authors)]

        places = [row for row in filled.rows("regions", by="day", **filters) if row["basis"] == "ip_region"]
        rests = [(row["posts"], row["coverage"]) for row in places if row["region"] is None]
        assert rests == [(row["posts"], row["coverage"]) for row in daily], filters
        for day in daily:  # both add the posts behind a cap, and the trend rounds
            placed = sum(row["estimate"] or 0 for row in places if row["date"] == day["date"])
            if day["estimate"] is not None or "cap" not in (day["reasons"] or ""):
                assert placed == pytest.approx(day["estimate"] or day["posts"] or 0, abs=0.5), filters

        if "source" not in filters:
            for chart, source in study_data.trend_charts(filled, **filters).charts:
                assert sum(filter(None, chart["values"])) == len(explored(filled, **filters, source=source)), filters
    if seed < 2 and wanted:
        assert f"covers {len(wanted)} posts" in Read(filled, **filters).methods


@pytest.mark.parametrize("size", [1, 2, 5, 7, 100])
def test_posts_of_one_second_count_once_wherever_a_piece_ends(filled, size, monkeypatch):
    monkeypatch.setattr(pieces, "SIZE", size)
    posts = [post(WORDS[0], day, PEOPLE[number % 3]) for day in (0, 1, 3) for number in range(7)]
    for word in WORDS[:2]:
        filled.keep(posts, Listing("search", word))
        filled.cover(0, 4, Listing("search", word))
    assert filled.column("trend", "posts", "authors") == [(7, 3), (7, 3), (0, 0), (7, 3)]


@pytest.mark.parametrize("seed", range(10))
def test_a_zero_or_a_complete_day_of_a_searched_word_was_really_read(filled, seed):
    mix(filled, random.Random(seed))
    rows = [row for row in filled.rows("coverage") if row["subject"] == WORDS[0]]
    read = [row for row in rows if row["state"] == "complete" or row["reason"] == "cap"]
    for day in filled.rows("trend", topic=WORDS[0]):
        start, end = day["date"] + "T00:00:00+08:00", day["date"] + "T23:59:59+08:00"
        if day["posts"] == 0 and day["coverage"] != "unknown":
            assert any(row["since"] <= end and row["until"] > start for row in read), day
        if day["coverage"] == "complete":
            assert any(row["since"] <= start and row["until"] > end and not row["reason"] for row in rows), day
