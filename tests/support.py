"""Filling a world, bending the site's replies, and holding a study against the truth."""

import json
from dataclasses import replace
from datetime import datetime
from itertools import groupby, pairwise

import pytest

from weitrawl import Study
from weitrawl.sim import Reply

MINUTE, HOUR, DAY = 60, 3600, 86400
FRONTS = ("m.weibo.cn", "weibo.com")
TIMELINE_PAGE = {"m.weibo.cn": 100, "weibo.com": 20}  # posts
on_each_front = pytest.mark.parametrize("via", FRONTS)
WORD = "登革热"
FILLER = "今天的天气还算不错。" * 16  # longer than a preview


def at(text):
    """Unix seconds of a time that is in Beijing time unless it says otherwise."""
    return int(datetime.fromisoformat(text if "+" in text else f"{text}+08:00").timestamp())


JUNE_1 = at("2024-06-01T00:00")
JUNE_2 = JUNE_1 + DAY
ONE_DAY = {"since": "2024-06-01", "until": "2024-06-01"}


def fill(world, count, *, before=JUNE_2, every=MINUTE, text=WORD, author=None, **fields):
    """Evenly spaced posts, newest first, by a new account unless one is given."""
    author = author or world.add_account(f"用户{len(world.accounts)}号")
    return [
        world.publish(author, before - 1 - int(number * every), f"{text}，第{number}条", **fields)
        for number in range(count)
    ]


def ids(posts):
    return {post.id for post in posts}


def exported(study):
    rows = list(study.rows("posts"))
    by_id = {row["id"]: row for row in rows}
    assert len(by_id) == len(rows)
    return by_id


def states(study):
    return {(row["state"], row["reason"]) for row in study.rows("coverage")}


def span(row):
    return at(row["since"]) if row["since"] else 0, at(row["until"]) if row["until"] else 2**62


def assert_has(study, truth):
    """Exactly these posts, each with its true time and whole text."""
    found = {key: (at(row["created_at"]), row["text"], row["truncated"]) for key, row in exported(study).items()}
    assert found == {post.id: (post.at, post.text, False) for post in truth}


def assert_complete(study, truth):
    assert_has(study, truth)
    assert states(study) == {("complete", None)}
    assert study.status().finished


def assert_honest(study, truth):
    """No stray post, no overlapping rows, and whatever is missing or cut lies in a row that admits it."""
    found, rows = exported(study), list(study.rows("coverage"))
    assert set(found) <= ids(truth)
    for _list, of_list in groupby(rows, lambda row: (row["kind"], row["subject"], row["filter"])):
        assert all(older[1] <= newer[0] for older, newer in pairwise(sorted(map(span, of_list)))), rows
    admitted = [span(row) for row in rows if row["state"] != "complete"]
    missing = [post for post in truth if post.id not in found or found[post.id]["text"] != post.text]
    silent = [post for post in missing if not any(since <= post.at < until for since, until in admitted)]
    assert not silent, f"{len(silent)} of {len(truth)} posts were lost in silence: {rows}"


def kind_of(call):
    """What a call, or an entry of the site's log, asks for."""
    container = call.query.get("containerid", "")
    if container.startswith("230413") or call.path.endswith("/mymblog"):
        return "timeline"
    if container.startswith("100505") or call.path.endswith("/profile/info"):
        return "profile"
    endings = {"/weibo": "search", "/show": "text", "/searchProfile": "dated", "config": "check"}
    return next((kind for ending, kind in endings.items() if call.path.endswith(ending)), "other")


def requests(site, kind):
    return [entry for entry in site.log if kind_of(entry) == kind]


def pages(site, kind):
    """The different pages of that kind that were asked for. An audit or a check of a seam asks for one again."""
    return list({(entry.host, *sorted(entry.query.items())): entry for entry in requests(site, kind)}.values())


def bend(site, kind, change, *, page=None, times=None):
    """`change(call, reply)` answers in place of the site, always or only so many times. None keeps the reply."""
    used = []

    def intercept(call, reply):
        if kind_of(call) != kind or page not in (None, call.page) or len(used) == times:
            return None
        used.append(call)
        return change(call, reply)

    site.intercept = intercept
    return used


def answer(body=b"", status=200, **headers):
    """A fixed reply, for `bend`."""
    data = json.dumps(body).encode() if isinstance(body, dict) else body
    return lambda call, reply: Reply(data, status, headers={k.replace("_", "-"): v for k, v in headers.items()})


def editing(change):
    """For `bend`: `change` alters the JSON document in place."""

    def edit(call, reply):
        document = json.loads(reply.body)
        change(document)
        return replace(reply, body=json.dumps(document).encode())

    return edit


def replacing(old, new):
    return lambda call, reply: replace(reply, body=reply.body.replace(old.encode(), new.encode()))


def empty_timeline(call, reply):
    if call.host == "weibo.com":
        return answer({"data": {"list": [], "bottom_tips_visible": False, "bottom_tips_text": ""}, "ok": 1})(
            call, reply
        )
    return answer({"ok": 0, "msg": "这里还没有内容", "data": {"cards": []}})(call, reply)


def reopened(study, path=None, **options):
    """As another program would open it."""
    settings = study.settings
    return Study(path or study.path, **{"home": settings.home, "pace": 0, "simulator": settings.simulator} | options)


class Stopped(Exception):
    pass


def stopping(study, when):
    """The study, but a collection ends with Stopped as soon as `when(progress)` holds."""

    def watch(progress):
        if when(progress):
            raise Stopped(progress)

    return reopened(study, on_progress=watch)
