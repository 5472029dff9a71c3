"""`count` from the request to the trend, the weights and the report."""

import pytest

from tests.support import DAY, HOUR, JUNE_1, ONE_DAY, WORD, Stopped, assert_complete, fill, reopened, states, stopping
from weitrawl import BadInput
from weitrawl.sim import BusyWord

COLD, FEVER = "感冒", "发烧"
THREE_DAYS = {"since": "2024-06-01", "until": "2024-06-03"}


@pytest.fixture
def busy(world):
    """Adds a busy word to a world in which three in four authors are in Guangdong."""
    for number in range(4):
        world.add_account(f"某人{number}", ip_region="广东" if number else "北京")

    def busy(posts, word=COLD, **more):
        world.busy.append(BusyWord(word, lambda at: posts, **more))
        return world.busy[-1]

    return busy


def truth(word, days=3, **more):
    return [word.posts_between(JUNE_1 + day * DAY, JUNE_1 + (day + 1) * DAY, **more) for day in range(days)]


def assert_holds(rows, true, within):
    for row, posts in zip(rows, true, strict=True):
        assert row["posts"] <= row["estimate_low"] <= posts <= row["estimate_high"]
        assert row["estimate"] == pytest.approx(posts, rel=within)


def whole(study, **filters):
    (row,) = study.rows("trend", by="all", **filters)
    return row


def test_the_day_before_a_sudden_wave_is_not_given_the_waves_level(study, world):
    world.add_account("某人")
    world.busy.append(word := BusyWord(COLD, lambda at: 20_000 if at >= JUNE_1 + DAY + 9 * HOUR else 10))
    study.count(COLD, **THREE_DAYS)
    quiet, *rows = study.rows("trend")
    assert quiet["estimate_low"] <= truth(word)[0] <= quiet["estimate_high"] < 30
    assert_holds(rows, truth(word)[1:], 0.15)


def test_a_count_gives_estimates_weights_topics_and_regions(study, site, busy, tmp_path):
    word = busy(20_000)
    status = study.count(COLD, ip_region=60, **THREE_DAYS)
    assert (status.finished, states(study)) == (True, {("limited", "estimated")})
    assert sum(entry.host == "s.weibo.com" for entry in site.log) <= 36
    rows = list(study.rows("trend"))
    assert_holds(rows, truth(word), 0.15)
    assert {(row["lower_bound"], row["alarm"]) for row in rows} == {(True, None)}
    posts = [post for post in study.rows("posts") if not post["loose"]]
    assert len(posts) == sum(row["posts"] for row in rows)
    assert sum(post["weight"] for post in posts) == pytest.approx(sum(row["estimate"] for row in rows), rel=0.001)
    study.add_topic("fever", FEVER)
    assert_holds([whole(study, topic="fever")], [sum(truth(word, on_subject=True))], 0.3)
    south, north, _unknown = (row for row in study.rows("regions", by="all") if row["basis"] == "ip_region")
    assert (south["region"], south["share_low"] < 0.75 < south["share_high"]) == ("广东", True)
    assert south["estimate"] + north["estimate"] == pytest.approx(whole(study)["estimate"], rel=0.001)
    study.report(tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert all(words in page for words in ("holds only a sample", "estimated from single pages", "Posts, estimated"))


def test_a_stopped_count_is_usable_and_a_larger_budget_refines_it(study, site, busy):
    word = busy(20_000)
    with pytest.raises(Stopped):
        stopping(study, lambda progress: progress.requests >= 8).count(COLD, requests=15, **THREE_DAYS)
    assert {row["coverage"] for row in study.rows("trend") if row["estimate"]} == {"pending"}
    widths = []
    for budget in (15, 15, 45):
        study.count(COLD, requests=budget, **THREE_DAYS)
        row = whole(study)
        widths.append(row["estimate_high"] - row["estimate_low"])
        assert sum(entry.host == "s.weibo.com" for entry in site.log) <= budget
    assert widths[2] < 0.7 * widths[0]
    assert_holds([row], [sum(truth(word))], 0.1)


def test_a_post_with_two_of_the_words_counts_once(study, busy):
    word = busy(6000, subject_share=lambda at: 0.5)
    study.count(COLD, FEVER, requests=50, **THREE_DAYS)
    row = whole(study)
    assert_holds([row], [sum(truth(word))], 0.1)
    assert sum(post["weight"] for post in study.rows("posts") if not post["loose"]) == pytest.approx(
        row["estimate"], rel=0.01
    )
    assert_holds([whole(study, topic=FEVER)], [sum(truth(word, on_subject=True))], 0.1)


def test_a_sample_grows_to_about_its_size(study, busy):
    busy(20_000)
    study.count(COLD, sample=300, **ONE_DAY)
    assert 270 <= study.status().posts <= 330


def test_a_quiet_word_is_read_in_full(study, world):
    posts = fill(world, 40, before=JUNE_1 + 3 * DAY, every=HOUR)
    study.count(WORD, **THREE_DAYS)
    assert_complete(study, posts)
    assert all(row["estimate_low"] == row["posts"] == row["estimate_high"] for row in study.rows("trend"))
    assert {post["weight"] for post in study.rows("posts")} == {1}


def test_a_later_search_replaces_the_estimate(study, busy):
    word = busy(300)
    study.count(COLD, **ONE_DAY)
    assert whole(study)["posts"] < 100
    study.search(COLD, **ONE_DAY)
    row = whole(study)
    assert row["estimate_low"] == row["posts"] == row["estimate_high"] == truth(word, 1)[0]
    assert {post["weight"] for post in study.rows("posts")} == {1}


def test_a_search_estimates_what_lies_behind_the_cap(study, world, site):
    site.behaviour.search_cap_pages = 10
    fill(world, 240, before=JUNE_1 + 12 * HOUR, every=15)
    fill(world, 20, before=JUNE_1 + 11 * HOUR, every=600)
    study.search(WORD, **ONE_DAY)
    row = whole(study)
    assert row["posts"] < 130
    assert_holds([row], [260], 0.05)


def test_a_false_zero_does_not_spend_the_budget_on_reading(study, site, busy):
    word = busy(20_000)
    site.behaviour.false_zero_days = 2
    study.count(COLD, requests=90, **THREE_DAYS)
    assert len(site.log) <= 92
    assert_holds(list(study.rows("trend")), truth(word), 0.2)


def test_an_unfinished_search_gives_way(study, busy):
    busy(20_000)
    with pytest.raises(Stopped):
        stopping(study, lambda progress: progress.requests >= 4).search(COLD, **THREE_DAYS)
    assert study.count(COLD, **THREE_DAYS).finished
    assert all(row["estimate"] > 10_000 for row in study.rows("trend"))


def test_a_count_needs_its_start(study, site):
    with pytest.raises(BadInput, match="since"):
        study.count(COLD)
    with pytest.raises(BadInput, match="requests"):
        reopened(study).count(COLD, requests=0, **ONE_DAY)
    assert not site.log
