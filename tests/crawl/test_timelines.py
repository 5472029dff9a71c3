"""`users`: every post that can be reached, and nothing else."""

import pytest

from tests.support import (
    DAY,
    FILLER,
    HOUR,
    JUNE_2,
    TIMELINE_PAGE,
    assert_complete,
    at,
    bend,
    exported,
    fill,
    on_each_front,
    pages,
    requests,
)

TYPED = '#登革热# 问 @某人 [心] <b>&amp; "引号"\n第二行 😷 http://t.cn/A6abcde'


@on_each_front
def test_a_timeline_is_read_at_the_least_cost(world, site, study, via):
    posts = fill(world, 230, every=DAY)
    posts += fill(world, 3, text=FILLER, author=posts[0].author, before=JUNE_2 - HOUR)
    study.users(posts[0].author.id, via=via)
    assert_complete(study, posts)
    assert (len(pages(site, "timeline")), len(requests(site, "text"))) == (-(-233 // TIMELINE_PAGE[via]), 3)
    assert len(requests(site, "timeline")) <= len(pages(site, "timeline")) + 4
    assert [(row["seen"], row["claimed"], row["since"]) for row in study.rows("coverage")] == [(233, 233, None)]


@on_each_front
def test_the_fields_are_those_of_the_post(world, study, via):
    account = world.add_account("甲", followers=123, description="医生", verified=True, gender="m")
    (original,) = fill(world, 1)
    post = world.publish(account, JUNE_2, TYPED, likes=7, comments=3, ip_region="广东", pictures=2)
    long = world.publish(account, JUNE_2 + 1, FILLER + TYPED, pictures=12)
    repost = world.publish(account, JUNE_2 + 2, "转发微博", parent=original)
    study.users(account.id, via=via)
    assert_complete(study, [post, long, repost])
    rows = exported(study)
    expected = {"user_id": account.id, "user_name": "甲", "created_at": "2024-06-02T00:00:00+08:00", "likes": 7}
    expected |= {"comments": 3, "reposts": 0, "ip_region": "广东", "picture_count": 2, "is_repost": False}
    assert expected.items() <= rows[post.id].items()
    assert len(rows[long.id]["pictures"]) == 12
    assert (rows[repost.id]["repost_of"], rows[repost.id]["repost_text"]) == (original.id, original.text)
    (user,) = (row for row in study.rows("users") if row["id"] == account.id)
    assert {"followers": 123, "posts": 3, "description": "医生", "verified": True}.items() <= user.items()


@on_each_front
def test_oddities_neither_pollute_nor_end_a_walk(world, study, via):
    posts = fill(world, 130, every=DAY)
    account, foreign = posts[0].author, fill(world, 30, before=JUNE_2 - 900 * DAY)
    for number, other in enumerate(foreign):
        world.insert(account, other, "advert" if number % 3 else "liked", posts[number * 4].at - 5)
    fill(world, 2 * TIMELINE_PAGE[via], author=account, before=posts[10].at, every=1, public=False)
    posts += fill(world, 1, author=account, before=posts[30].at, promoted=True)
    account.pinned, account.unlabelled_pins = [posts[129], posts[0]], [posts[128]]
    study.users(account.id, since="2024-01-27", via=via)
    assert_complete(study, posts[:127] + posts[130:])


@on_each_front
def test_a_quick_repost_is_the_owners(world, study, via):
    (own,), (other,) = fill(world, 1), fill(world, 1, before=JUNE_2 - 9 * DAY)
    act = world.insert(own.author, other, "quick_repost", JUNE_2 + HOUR)
    study.users(own.author.id, via=via)
    rows = exported(study)
    assert set(rows) == {own.id, act.id}
    assert (rows[act.id]["user_id"], rows[act.id]["repost_of"]) == (own.author.id, other.id)


@on_each_front
def test_a_date_range_is_found_by_jumping(world, site, study, via):
    posts = fill(world, 3000, every=DAY // 2)
    study.users(posts[0].author.id, since="2021-03-01", until="2021-03-10", via=via)
    assert_complete(study, posts[2358:2378])
    assert len(pages(site, "timeline")) + len(requests(site, "dated")) <= 6


def test_a_range_before_the_first_post_is_empty(world, site, study):
    posts = fill(world, 500, every=DAY)
    study.users(posts[0].author.id, since="2015-01-01", until="2015-12-31")
    assert_complete(study, [])
    assert len(site.log) <= 8


@on_each_front
def test_a_pinned_first_post_does_not_end_a_jump(world, study, via):
    posts = fill(world, 150, every=3 * HOUR)
    posts += fill(world, 350, author=posts[0].author, before=JUNE_2 - 30 * DAY, every=2 * DAY)
    posts[0].author.pinned = [posts[-1]]
    study.users(posts[0].author.id, since="2023-01-01", until="2023-12-31", via=via)
    assert_complete(study, [post for post in posts if at("2023-01-01T00:00") <= post.at < at("2024-01-01T00:00")])


def test_the_other_front_serves_what_one_cannot_reach(world, site, study):
    posts = fill(world, 260, every=3 * DAY)
    site.behaviour.web_depth = 100
    study.users(posts[0].author.id)
    assert_complete(study, posts)


def test_pages_without_a_cursor_are_read_until_one_is_empty(world, site, study):
    posts = fill(world, 70, every=DAY)
    site.behaviour.blank_since_id = True
    study.users(posts[0].author.id, via="weibo.com")
    assert_complete(study, posts)


def test_the_site_may_ignore_the_page_size(world, site, study):
    posts = fill(world, 400, every=DAY)
    site.behaviour.mobile_page_max = 10
    study.users(posts[0].author.id, since="2023-08-01", until="2023-08-31", via="m.weibo.cn")
    assert_complete(study, posts[275:306])
    assert len(pages(site, "timeline")) <= 8


@on_each_front
def test_a_short_page_is_not_the_end(world, site, study, via):
    posts = fill(world, 200, every=DAY)
    site.behaviour.short_pages = 0.6
    study.users(posts[0].author.id, via=via)
    assert_complete(study, posts)


@on_each_front
@pytest.mark.parametrize("change", ["deletion", "new posts"])
def test_pages_that_shift_lose_nothing(world, site, study, via, change):
    posts = fill(world, 250, every=DAY)

    def shift(call, reply):
        if change == "deletion":
            world.delete(posts[3])
            world.delete(posts[4])
        else:
            fill(world, 3, author=posts[0].author, before=world.now + HOUR)

    bend(site, "timeline", shift, page=1, times=1)
    study.users(posts[0].author.id, via=via)
    assert_complete(study, posts)


def test_an_account_without_posts_is_complete(world, study):
    study.users(world.add_account("甲").id)
    assert_complete(study, [])


def test_an_update_reads_only_what_is_new(world, site, study):
    posts = fill(world, 350, every=DAY)
    account = posts[0].author
    study.users(account.id, until="2024-06-01")
    posts += fill(world, 4, author=account, before=world.now - HOUR)
    account.name = "新名字"
    site.log.clear()
    study.users(account.id)
    assert_complete(study, posts)
    assert (len(pages(site, "timeline")), requests(site, "profile")) == (1, [])
    assert [(row["name"], row["posts"]) for row in study.rows("users")] == [("新名字", 354)]


def test_names_and_links_of_one_account_make_one_list(world, site, study):
    account = world.add_account("健康报", domain="jiankang")
    posts = fill(world, 5, author=account)
    study.users("健康报", "@健康报", "weibo.com/jiankang", f"https://m.weibo.cn/u/{account.id}?from=x", int(account.id))
    assert_complete(study, posts)
    assert [row["subject"] for row in study.rows("coverage")] == [account.id]
    assert len(requests(site, "timeline")) == 1


@on_each_front
def test_a_name_is_not_taken_for_a_more_popular_one(world, study, via):
    fill(world, 2, author=world.add_account("健康报道", followers=10**6))
    posts = fill(world, 2, author=world.add_account("健康报"))
    study.users("健康报", via=via)
    assert_complete(study, posts)


def test_each_line_of_a_list_may_have_its_own_date(world, study, tmp_path):
    first, second = fill(world, 9, every=DAY), fill(world, 9, every=DAY)
    listing = tmp_path / "user_id_list.txt"
    listing.write_text(f"{first[0].author.id} 甲 2024-05-31 19:18\n{second[0].author.id}\n", encoding="utf-8")
    study.users(from_file=listing)
    assert_complete(study, first[:2] + second)


@pytest.mark.parametrize("trouble", ["com_only", "removed"])
def test_weibo_com_alone_is_enough(world, site, study, trouble):
    posts = fill(world, 45, text=FILLER)
    setattr(site.behaviour, trouble, {"230413"} if trouble == "removed" else True)
    study.users(posts[0].author.id)
    assert_complete(study, posts)
