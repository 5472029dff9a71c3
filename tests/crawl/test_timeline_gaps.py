"""`users`: a true account of the posts that cannot be reached."""

import pytest

from tests.support import (
    DAY,
    HOUR,
    JUNE_2,
    TIMELINE_PAGE,
    answer,
    assert_complete,
    assert_has,
    assert_honest,
    bend,
    editing,
    empty_timeline,
    exported,
    fill,
    ids,
    on_each_front,
    requests,
    span,
    states,
)
from weitrawl import LoginRequired


def test_a_post_that_only_the_second_front_shows_is_kept_and_puts_the_list_in_doubt(world, site, study):
    posts = fill(world, 30, every=DAY)
    drop = editing(lambda reply: reply["data"]["list"].pop(4))
    bend(site, "timeline", lambda call, reply: drop(call, reply) if call.host == "weibo.com" else None, page=1)
    study.users(posts[0].author.id)
    assert_has(study, posts)
    assert states(study) == {("limited", "fronts_disagree")}


@on_each_front
def test_posts_that_are_not_public_are_counted(world, study, via):
    posts = fill(world, 5, every=DAY)
    fill(world, 3, author=posts[0].author, before=JUNE_2 - HOUR, public=False)
    study.users(posts[0].author.id, via=via)
    assert sum(row["non_public"] for row in study.rows("coverage")) == 3


def test_reading_a_closed_account_again_keeps_what_was_complete(world, study):
    posts = fill(world, 5)
    study.users(posts[0].author.id, until="2024-06-01")
    posts[0].author.closed = "banned"
    study.users(posts[0].author.id, until="2024-06-01", again=True)
    assert_complete(study, posts)


def test_beyond_the_depth_limit_the_stretch_is_limited(world, site, study):
    posts = fill(world, 300, every=3 * DAY)
    site.behaviour.web_depth, site.behaviour.date_search_omits, site.behaviour.date_search_wraps = 100, 0.2, True
    status = study.users(posts[0].author.id, via="weibo.com")
    assert [(gap["state"], gap["reason"], span(gap)) for gap in status.gaps] == [
        ("limited", "depth_limit", (0, posts[97].at + 1))
    ]
    assert status.finished
    assert 240 < status.posts < 300
    assert_honest(study, posts)


def test_one_empty_reply_of_the_date_search_does_not_hide_a_depth_limit(world, site, study):
    posts = fill(world, 60, every=30 * DAY)
    site.behaviour.web_depth = 40
    bend(site, "dated", answer({"data": {"list": [], "total": "0", "absstr": ""}, "ok": 1}), times=1)
    study.users(posts[0].author.id, via="weibo.com")
    assert_honest(study, posts)


def test_without_the_date_search_a_short_timeline_is_not_called_complete(world, site, study):
    posts = fill(world, 150, every=3 * DAY)
    site.behaviour.mobile_depth = 100
    study.users(posts[0].author.id, via="m.weibo.cn")
    assert ("limited", "end_unconfirmed") in states(study)
    assert_honest(study, posts)


def test_a_count_that_includes_hidden_posts_is_no_gap(world, study):
    posts = fill(world, 30, every=DAY)
    posts[0].author.hidden_posts = 400
    study.users(posts[0].author.id)
    assert_complete(study, posts)


def test_oldest_posts_that_share_a_second_across_pages_are_no_depth_limit(world, study):
    posts = fill(world, 19, every=DAY)
    posts += fill(world, 2, author=posts[0].author, before=JUNE_2 - 30 * DAY, every=0)
    posts[0].author.hidden_posts = 7
    study.users(posts[0].author.id, via="weibo.com")
    assert_complete(study, posts)


@on_each_front
@pytest.mark.parametrize("page", [1, 2, 3])
def test_a_page_that_is_empty_once_is_asked_again(world, site, study, via, page):
    posts = fill(world, 3 * TIMELINE_PAGE[via], every=DAY)
    bend(site, "timeline", empty_timeline, page=page, times=1)
    study.users(posts[0].author.id, via=via)
    assert_complete(study, posts)


@on_each_front
def test_a_page_that_stays_empty_is_a_hole_that_resume_fills(world, site, study, via):
    posts = fill(world, 3 * TIMELINE_PAGE[via], every=DAY)
    bend(site, "timeline", empty_timeline, page=2)
    status = study.users(posts[0].author.id, via=via)
    assert (status.posts, status.finished) == (2 * TIMELINE_PAGE[via], False)
    assert_honest(study, posts)
    site.intercept = None
    study.resume()
    assert_has(study, posts)
    # m.weibo.cn alone has only the count to prove an end, and a pass with a hole did not reach it.
    assert states(study) - {("complete", None)} == ({("limited", "end_unconfirmed")} if via == "m.weibo.cn" else set())


def test_one_bad_record_does_not_discard_its_page(world, site, study):
    posts = fill(world, 50, every=DAY)
    bend(site, "timeline", editing(lambda reply: reply["data"]["list"][5].update(created_at="某天")), page=2)
    status = study.users(posts[0].author.id, via="weibo.com")
    assert set(exported(study)) == ids(posts) - {posts[25].id}
    assert [(gap["state"], gap["reason"]) for gap in status.gaps] == [("failed", "bad_record")]
    assert_honest(study, posts)


@pytest.mark.parametrize("times", [1, None])
def test_the_notice_on_an_empty_page_does_not_excuse_a_promised_post(world, site, study, times):
    account = world.add_account("甲", half_year=True)
    recent = fill(world, 30, author=account, before=world.now - DAY, every=DAY)
    fill(world, 20, author=account, before=world.now - 200 * DAY, every=DAY)
    bend(site, "timeline", editing(lambda reply: reply["data"].update(list=[], since_id="")), page=2, times=times)
    status = study.users(account.id)
    assert_has(study, recent)
    assert [(gap["state"], gap["reason"]) for gap in status.gaps] == [("limited", "hidden_period")]


@pytest.mark.parametrize("shown", [0, 30])
def test_an_owner_who_shows_half_a_year_is_reported(world, study, shown):
    account = world.add_account("甲", half_year=True)
    recent = fill(world, shown, author=account, before=world.now - DAY, every=DAY)
    hidden = fill(world, 20, author=account, before=world.now - 200 * DAY, every=DAY)
    status = study.users(account.id)
    assert_has(study, recent)
    assert [(gap["state"], gap["reason"]) for gap in status.gaps] == [("limited", "hidden_period")]
    assert_honest(study, recent + hidden)


@pytest.mark.parametrize(("closure", "reason"), [("closed", "closed"), ("banned", "banned"), ("frozen", "suspended")])
def test_an_account_that_is_gone_does_not_stop_the_others(world, study, closure, reason):
    gone, posts = fill(world, 3)[0].author, fill(world, 3)
    gone.closed = closure
    status = study.users(gone.id, "1234567890", "查无此人", posts[0].author.id)
    assert {(gap["subject"], gap["state"], gap["reason"]) for gap in status.gaps} == {
        (gone.id, "unavailable", reason),
        ("1234567890", "unavailable", "not_found"),
        ("@查无此人", "unavailable", "not_found"),
    }
    assert status.finished
    assert_has(study, posts)


def test_an_account_that_closes_keeps_what_was_collected(world, study):
    posts = fill(world, 5)
    study.users(posts[0].author.id, until="2024-06-01")
    posts[0].author.closed = "banned"
    study.users(posts[0].author.id)
    assert_has(study, posts)
    assert states(study) == {("complete", None), ("unavailable", "banned")}


def test_max_pages_bounds_a_walk_and_says_so(world, site, study):
    posts = fill(world, 100, every=DAY)
    status = study.users(posts[0].author.id, max_pages=2, via="weibo.com")
    assert (status.posts, len(requests(site, "timeline"))) == (40, 2)
    assert [(gap["state"], gap["reason"]) for gap in status.gaps] == [("limited", "max_pages")]
    assert_honest(study, posts)
    study.users(posts[0].author.id, via="weibo.com")
    assert_complete(study, posts)


@on_each_front
def test_a_stale_login_that_gets_only_page_one_is_noticed(world, site, study, via):
    posts = fill(world, 150, every=10 * DAY)
    site.behaviour.stale_login_looks_fine, site.behaviour.expire_after = True, 2
    with pytest.raises(LoginRequired):
        study.users(posts[0].author.id, via=via)
    site.behaviour.expire_after = None
    study.resume()
    assert_complete(study, posts)
