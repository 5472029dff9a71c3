"""What only a real process shows: exit statuses, streams and the terminal."""

import csv
import json
import os
import re
import subprocess
import sys
from contextlib import suppress

import pytest

from tests.support import HOUR, JUNE_1, WORD, answer, assert_complete, bend, fill, span
from weitrawl import Study
from weitrawl.base.exchange import LARGEST_REPLY
from weitrawl.cli.commands import GROUPS, parser

SEARCH = ("search", WORD, "--since", "2024/6/1", "--until", "2024年6月1日")
needs_a_terminal = pytest.mark.skipif(os.name == "nt", reason="Windows has no pty")


def commands_of(root):
    return next(action.choices for action in root._actions if action.choices)


def in_terminal(cli, *words):
    """The exit status, and all that the terminal was sent."""
    screen, terminal = os.openpty()
    process = cli.start(*words, env={"TERM": "xterm", "COLUMNS": 120}, stdin=terminal, stderr=terminal)
    os.close(terminal)
    shown = b""
    with suppress(OSError):  # how Linux says that the other side has closed
        while chunk := os.read(screen, 65536):
            shown += chunk
    os.close(screen)
    return process.wait(60), shown.decode()


def test_a_first_study_from_login_to_logout(world, site, cli, tmp_path):
    posts = fill(world, 24, every=HOUR)
    (tmp_path / "cookie.txt").write_text(site.cookie, encoding="utf-16")
    steps = [("login", "--cookie", "cookie.txt"), SEARCH, ("status",), ("export", "posts", "-o", "-"), ("logout",)]
    runs = [cli(*step) for step in steps]
    assert [run.returncode for run in runs] == [0] * len(steps)
    assert runs[1].stdout == ""
    assert "Posts: 24." in runs[2].stdout
    rows = list(map(json.loads, runs[3].stdout.splitlines()))
    assert [row["id"] for row in rows] == [post.id for post in reversed(posts)]
    assert rows[0]["created_at"] == "2024-06-01T00:59:59+08:00"
    assert [span(row)[0] for row in Study(tmp_path / "study.db").rows("coverage")] == [JUNE_1]
    assert not any("_2A25" in run.stdout + run.stderr for run in runs)
    assert not any(b"_2A25" in path.read_bytes() for path in (tmp_path / "home").rglob("*.*"))


def test_without_a_login_or_a_terminal_nothing_prompts(site, cli, tmp_path):
    done = cli(*SEARCH)
    assert (done.returncode, "weitrawl login" in done.stderr) == (4, True)
    assert not site.log
    assert not (tmp_path / "study.db").exists()


def test_a_gap_exits_3_until_resume_fills_it(world, site, study, cli):
    posts = fill(world, 30)
    bend(site, "search", answer(status=503), page=2)
    done = cli(*SEARCH)
    assert (done.returncode, "failed: search for" in done.stderr, "weitrawl resume" in done.stderr) == (3, True, True)
    assert cli("status").returncode == 3
    site.intercept = None
    assert cli("resume").returncode == 0
    assert_complete(study, posts)


def test_a_limit_exits_0_and_is_named(world, study, cli):
    account = fill(world, 30)[0].author
    done = cli("users", account.name, "--max-pages", "1", "--via", "weibo.com", "--no-full-text")
    assert done.returncode == 0
    assert re.search(f"limited: posts of {account.id}.*limit of pages", done.stderr)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("search", WORD, "--since", "1/7/2026"), "year first"),
        (("search", WORD, "--pace", "-1"), "pace"),
        (("users", "\x1b[2J不是 账号"), "not an account"),
        (("login", "--cookie", "SUB=_2A25secret"), "takes a file"),
        (("collect",), "invalid choice"),
    ],
)
def test_bad_input_exits_2_and_names_the_cause(site, cli, words, cause):
    done = cli(*words)
    assert (done.returncode, cause in done.stderr, site.log) == (2, True, [])
    assert not re.search("\x1b|secret", done.stderr)


def test_parse_reads_a_saved_reply(cli, tmp_path):
    post = {"id": 4900123450000067, "created_at": "今天 08:00", "user": {"id": 1}, "text": "你好"}
    saved, url = tmp_path / "reply.json", "https://weibo.com/ajax/statuses/show?id=1"
    saved.write_text(json.dumps(post), encoding="utf-8")
    found = json.loads(cli("parse", saved, "--url", url, "--at", "2024-06-01T23:00").stdout)
    assert [(row["text"], row["created_at"]) for row in found["posts"]] == [("你好", "2024-06-01T08:00:00+08:00")]
    assert cli("parse", saved, "--url", "https://weibo.com/no/such/route").returncode == 2
    saved.write_bytes(bytes(LARGEST_REPLY + 1))
    done = cli("parse", saved, "--url", url)
    assert (done.returncode, "limit of 16 MB" in done.stderr) == (2, True)


def test_a_console_that_lacks_chinese_does_not_crash(world, study, cli):
    fill(world, 30)
    study.search(WORD, since="2024-06-01", max_pages=1)
    done = cli("status", env={"PYTHONIOENCODING": "cp1252"})
    assert (done.returncode, "limited" in done.stdout) == (0, True)


def test_help_loads_no_heavy_library():
    code = "import sys, weitrawl.cli.commands as c; c.parser().format_help(); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"aiohttp", "lxml", "rich", "msgspec", "sqlite3", "asyncio"}.intersection(loaded)


@pytest.mark.parametrize(("group", "names"), GROUPS.items())
def test_a_command_is_read_alike_with_only_its_own_group_loaded(group, names):
    whole = commands_of(parser())
    for name in names:
        own = commands_of(parser(name))
        assert (tuple(own), own[name].format_help()) == (names, whole[name].format_help())


def test_a_trend_loads_nothing_that_collects_or_learns(world, study, tmp_path):
    fill(world, 30)
    study.search(WORD, since="2024-06-01")
    code = "import sys, weitrawl.cli as c; assert not c.main(sys.argv[1:]); print(*sys.modules)"
    words = ["export", "trend", "--study", study.path, "-o", tmp_path / "trend.csv"]
    done = subprocess.run([sys.executable, "-c", code, *words], capture_output=True, text=True, check=True)
    unneeded = {"aiohttp", "asyncio", "lxml", "networkx", "numpy", "weitrawl.crawl", "weitrawl.fetch"}
    assert not unneeded.intersection(done.stdout.split())


@needs_a_terminal
def test_a_terminal_is_offered_the_qr_code_and_then_shown_progress(world, cli, tmp_path):
    posts = fill(world, 30)
    status, shown = in_terminal(cli, *SEARCH)
    assert status == 0
    assert re.search(r"▀.*Scan the code.*Logged in.*30 records, \d+ requests, time left: ", shown, re.DOTALL)
    assert_complete(Study(tmp_path / "study.db"), posts)


def test_a_long_wait_is_explained_in_a_log(site, study, cli):
    bend(site, "search", answer(status=429, Retry_After="1800"))
    log = cli.start(*SEARCH).stderr
    assert log.readline().startswith("Looking for posts with")
    assert log.readline() == "waiting 30 min: Weibo asks us to slow down\n"


def test_the_demo_needs_no_login_and_says_that_it_is_invented(site, home, cli, tmp_path):
    done = cli("demo", env={"WEITRAWL_SIMULATOR": None, "WEITRAWL_PACE": None})
    assert (done.returncode, "invented" in done.stderr) == (0, True)
    status = Study(tmp_path / "weitrawl-demo" / "demo.db").status()
    assert (status.simulated, status.finished) == (True, True)
    with (tmp_path / "weitrawl-demo" / "demo-posts.csv").open(encoding="utf-8-sig", newline="") as stream:
        assert len(list(csv.DictReader(stream))) == status.posts + status.loose_hits > 1000
    assert not home.exists()


def test_a_usage_error_does_not_repeat_a_password(cli):
    done = cli("status", "--cluster", "postgresql://lab:hunter2@127.0.0.1/lab")
    assert done.returncode == 2
    assert "hunter2" not in done.stderr
