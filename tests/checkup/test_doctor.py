"""`doctor` against healthy and changed sites."""

import re
from dataclasses import replace

import pytest

import weitrawl
from tests.support import DAY, answer, bend, editing, fill
from weitrawl import BadInput, HumanCheck, LoginRequired, SiteUnreachable
from weitrawl.sim import World
from weitrawl.site.routes import ROUTES


@pytest.fixture(scope="module")
def world():
    """A busy star with one viral post, shown in the general hot channel."""
    world = World()
    crowd = [world.add_account(f"fan{number}号") for number in range(300)]
    star = world.add_account("starlet明星", verified=True, following=crowd, description="私密简介")
    posts = fill(world, 700, before=world.now - DAY, every=DAY / 2, author=star, pictures=2)
    for number, fan in enumerate(crowd[:160]):
        world.follow(fan, star)
        world.like(posts[0], fan, posts[0].at + number + 1)
        world.publish(fan, posts[0].at + number + 1, "转发微博", parent=posts[0])
    first = world.comment(posts[0], crowd[0], posts[0].at + 1, "好看")
    world.comment(posts[0], crowd[1], posts[0].at + 2, "同意", first)
    world.add_supertopic("登革热", posts[:60])
    posts[3].pictures = []
    world.attach_article(posts[3], "starlet的声明", "私密正文")
    world.hot_words, world.channels = ["登革热"], {"热门": posts[:10]}
    return world


@pytest.fixture
def doctor(site, home, study, tmp_path):
    def doctor(**options):
        site.log.clear()
        diagnosis = weitrawl.doctor(tmp_path / "report.txt", home=home, pace=0, simulator=site.url, **options)
        assert diagnosis.requests == len(site.log) <= 32
        assert not any(entry.outcome == "write" for entry in site.log)
        assert_impersonal(site, (tmp_path / "report.txt").read_text(encoding="utf-8"), home)
        return diagnosis

    return doctor


def assert_impersonal(site, report, home):
    assert report.isascii()
    assert not re.search(r"\d{5}|starlet|fan\d|https?:", report)
    assert not any(secret in report for secret in (*re.findall("=([^;]+)", site.cookie), site.st, str(home)))


def failures(diagnosis):
    return {check.route: check.result for check in diagnosis.checks if check.failed}


def answers(diagnosis):
    return {name: found.holds for name, found in diagnosis.answers.items()}


def test_a_healthy_site(site, doctor):
    site.behaviour.json_search_bounds, site.behaviour.following_cap = True, None
    diagnosis = doctor()
    assert (failures(diagnosis), diagnosis.healthy) == ({}, True)
    assert {check.front for check in diagnosis.checks} == {"weibo.com", "s.weibo.com", "m.weibo.cn", "weibo.cn"}
    assert {name: holds for name, holds in answers(diagnosis).items() if not holds} == {
        "likes": None,  # over budget
        "search_pages": False,
    }
    assert answers(doctor(via="m.weibo.cn"))["likes"]


def test_posts_that_one_front_omits_are_counted(site, doctor):
    without_two = editing(lambda document: document["data"]["list"].__delitem__(slice(3, 5)))
    bend(site, "timeline", lambda call, reply: without_two(call, reply) if call.host == "weibo.com" else None, page=1)
    found = doctor().answers["same_timeline"]
    assert (found.holds, found.evidence) == (False, "of 19 posts, weibo.com lacked 2 and m.weibo.cn 0")


def test_large_pages_of_the_json_search_are_found(site, doctor):
    doubled = editing(lambda document: document["statuses"].extend(document["statuses"]))
    site.intercept = lambda call, reply: doubled(call, reply) if call.path.endswith("/statuses/search") else None
    found = doctor().answers["search_pages"]
    assert (found.holds, found.evidence) == (True, "asked for 100, it gave 40")
    assert [entry.query["count"] for entry in site.log if entry.path.endswith("/statuses/search")] == ["100"]


def test_a_list_that_starts_over_is_not_deep(site, doctor):
    pages = []
    bend(site, "timeline", lambda call, reply: pages.append(reply) or pages[0])
    assert answers(doctor(via="weibo.com"))["weibo.com_depth"] is False


def test_the_fronts_together_cover_every_route(doctor):
    runs = [doctor(via=front) for front in ("weibo.com", "m.weibo.cn", "weibo.cn")]
    assert [failures(run) for run in runs] == [{}, {}, {}]
    assert set(ROUTES).intersection(*(run.untried for run in runs)) <= {"com.home", "com.login-wall"}


def test_a_login_on_weibo_com_alone_is_healthy(site, doctor):
    site.behaviour.com_only = True
    diagnosis = doctor()
    assert (diagnosis.healthy, answers(diagnosis)["login_on_weibo_cn"]) == (True, False)
    assert [entry.path for entry in site.log if entry.host.endswith(".cn")] == ["/api/config"]


def test_small_pages_caps_and_omissions_are_found(site, doctor):
    changes = {"mobile_page_max": 10, "mobile_depth": 100, "web_depth": 100, "date_search_omits": 0.5, "likes_cap": 50}
    site.behaviour = replace(site.behaviour, **changes)
    diagnosis = doctor()
    denied = {name for name, holds in answers(diagnosis).items() if holds is False}
    assert denied >= {"large_pages", "m.weibo.cn_depth", "weibo.com_depth", "date_search", "search_bounds", "following"}
    assert diagnosis.answers["large_pages"].evidence == "the first page held 10"


def test_removed_endpoints_are_named_and_subjects_are_found_elsewhere(site, doctor):
    site.behaviour.removed = {"/ajax/feed/hottimeline", "/ajax/statuses/mymblog", "/ajax/config/get_config"}
    diagnosis = doctor()
    assert failures(diagnosis) == dict.fromkeys(("com.channel", "com.timeline", "com.config"), "endpoint_gone")
    assert "com.post" not in diagnosis.untried


def test_a_changed_reply_is_described_without_its_content(site, doctor, tmp_path):
    def rename(document):
        document["data"] = {"renamed": document["data"], "2000000011": 1}

    bend(site, "profile", editing(rename))
    assert failures(doctor()) == {"com.profile": "not_understood"}
    assert "{ok data{renamed{user{id " in (tmp_path / "report.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "change",
    [
        answer({"ok": 0, "msg": "starlet is odd"}),
        answer("<html><title>starlet 明星</title></html>".encode()),
        editing(lambda post: post.update(created_at="starlet")),
        editing(lambda post: post.update(user=None)),
    ],
)
def test_what_the_site_says_stays_out_of_the_report(site, doctor, change):
    bend(site, "text", change)
    assert "com.post" in failures(doctor())


def test_an_empty_list_that_should_have_entries_fails(site, doctor):
    site.behaviour.web_likes_empty = True
    assert failures(doctor(via="weibo.com")) == {"com.likes": "empty"}


@pytest.mark.parametrize("via", ["weibo.com", "m.weibo.cn"])
def test_one_post_that_shows_no_comments_or_likes_fails_no_route(site, world, doctor, monkeypatch, via):
    shy = world.publish(world.add_account("fan999号"), world.now - DAY, "今天", comments=9000, likes=9000)
    monkeypatch.setattr(world, "channels", {"热门": [shy, *world.channels["热门"]]})
    diagnosis = doctor(via=via)
    assert failures(diagnosis) == {}
    assert {check.result for check in diagnosis.checks if check.route.endswith((".comments", ".likes"))} == {"works"}


def test_nothing_is_sent_after_a_human_check(site, doctor):
    site.behaviour.challenge_after = 5
    diagnosis = doctor()
    assert (type(diagnosis.stopped_by), diagnosis.checks[-1].result) == (HumanCheck, "challenge")
    assert [entry.outcome for entry in site.log].index("challenge") == len(site.log) - 1


def test_a_site_that_throttles_is_left_alone(site, doctor):
    site.behaviour.rate_limit, site.behaviour.rate_window = 5, 600
    diagnosis = doctor()
    assert (type(diagnosis.stopped_by), diagnosis.requests) == (SiteUnreachable, 8)


def test_a_dead_login_is_told_and_is_no_guest(site, doctor):
    site.behaviour.expire_after = 0
    diagnosis = doctor()
    assert (type(diagnosis.stopped_by), diagnosis.requests, diagnosis.guest) == (LoginRequired, 2, False)


def test_without_a_login_it_tries_what_a_guest_can(login, doctor):
    login.forget()
    diagnosis = doctor()
    assert (diagnosis.guest, diagnosis.healthy) == (True, True)
    assert {"com.hot", "com.post", "com.comments", "mobile.likes"} <= {check.route for check in diagnosis.checks}


@pytest.mark.parametrize("name", ["study.db", "nowhere/report.txt"])
def test_a_bad_name_for_the_report_costs_no_request(site, home, tmp_path, name):
    with pytest.raises(BadInput):
        weitrawl.doctor(tmp_path / name, home=home, simulator=site.url)
    assert site.log == []


@pytest.mark.parametrize(
    ("changes", "status", "words"),
    [
        ({}, 0, "Failed: 0"),
        ({"removed": {"s.weibo.com"}}, 1, "removed from the site"),
        ({"challenge_after": 3}, 4, "human"),
    ],
)
def test_the_command_prints_a_table_and_writes_the_report(site, study, cli, changes, status, words):
    site.behaviour = replace(site.behaviour, **changes)
    done = cli("doctor")
    assert (done.returncode, words in done.stdout) == (status, True)
    assert done.stdout in (cli.folder / "weitrawl-doctor.txt").read_text(encoding="utf-8")


def test_deep_pages_of_a_search_are_checked(doctor, site, world):
    def answers():
        found = doctor(via="weibo.com").answers
        return found["deep_pages"].holds, found["page_positions"].holds

    site.behaviour.page_size = 3
    assert answers() == (True, True)
    firsts = {}
    bend(site, "search", lambda call, reply: firsts.setdefault(call.text("timescope"), reply))  # page 1, always
    assert answers()[0] is False
