"""`users`: when the whole text of a long post is fetched, and that it is kept."""

from tests.support import (
    DAY,
    FILLER,
    JUNE_2,
    assert_complete,
    bend,
    exported,
    fill,
    requests,
)


def test_a_later_preview_does_not_overwrite_a_full_text(world, site, study):
    (long,) = fill(world, 1, text=FILLER)
    study.users(long.author.id)
    (repost,) = fill(world, 1, parent=long)
    study.users(repost.author.id)
    assert_complete(study, [long, repost])
    assert exported(study)[repost.id]["repost_text"] == long.text
    assert len(requests(site, "text")) == 1


def test_long_texts_can_be_left_cut_and_fetched_later(world, site, study):
    posts = fill(world, 3, text=FILLER)
    status = study.users(posts[0].author.id, full_text=False)
    assert (status.truncated, status.finished, requests(site, "text")) == (3, True, [])
    assert all(row["truncated"] and FILLER.startswith(row["text"]) for row in study.rows("posts"))
    study.users(posts[0].author.id)
    assert_complete(study, posts)


def test_a_long_original_is_fetched_once_and_only_on_request(world, site, study):
    (original,) = fill(world, 1, text=FILLER, before=JUNE_2 - DAY)
    reposts = fill(world, 3, parent=original)
    study.users(reposts[0].author.id)
    assert ([row["repost_truncated"] for row in study.rows("posts")], requests(site, "text")) == ([True] * 3, [])
    study.users(reposts[0].author.id, full_originals=True)
    assert {(row["repost_text"], row["repost_truncated"]) for row in study.rows("posts")} == {(original.text, False)}
    assert len(requests(site, "text")) == 1
    assert_complete(study, reposts)


def test_a_long_post_that_is_deleted_meanwhile_stays_flagged(world, site, study):
    (post,) = fill(world, 1, text=FILLER)
    bend(site, "timeline", lambda call, reply: world.delete(post))
    assert study.users(post.author.id).finished
    assert [(row["truncated"], row["unavailable"]) for row in study.rows("posts")] == [(True, "deleted")]
