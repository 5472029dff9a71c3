"""What is popular in a generated world: viral posts, hot words, hot channels and a busy word."""

from collections.abc import Callable
from random import Random

from . import phrases
from .busy_posts import common_cold
from .clock import DAY, HOUR
from .model import Account, InventedComment, InventedPost
from .world import World

_VIRAL_SIZES = (600, 250, 60, 8, 0)
_LONG_THREAD = 25  # replies; more than a page
_LONGEST_CHAIN = 90  # characters, so that a repost of it is not cut
_HOT_WORDS = 50
_CHANNEL_POSTS = 30


def add_buzz(world: World, crowd: list[Account], rng: Random, scaled: Callable[[int], int]) -> None:
    for number, size in enumerate(map(scaled, _VIRAL_SIZES)):
        author = rng.choice(crowd)
        at = world.now - (3 + number) * DAY - rng.randrange(HOUR)
        post = world.publish(author, at, phrases.everyday(rng), ip_region=author.ip_region)
        world.viral.append(post)
        audience = _Audience(world, crowd, rng, post)
        audience.repost(size)
        audience.comment(size, long_threads=max(0, 2 - number))
        audience.like(size)
    world.hot_words = phrases.hot_words(rng, _HOT_WORDS)
    _fill_channels(world, rng)
    world.busy.append(common_cold(world))


def _fill_channels(world: World, rng: Random) -> None:
    originals = [post for post in world.searchable() if not post.parent]
    pools = [[post for post in originals if post.author.verified == verified] for verified in (True, False)]
    for title in phrases.CHANNELS:
        posts = [post for pool in pools for post in rng.sample(pool, min(len(pool), _CHANNEL_POSTS // 2))]
        rng.shuffle(posts)
        world.channels[title] = posts
    world.channels["热门"][:2] = world.viral[:2]  # the counts of other posts have no comments or likes behind them


class _Audience:
    def __init__(self, world: World, crowd: list[Account], rng: Random, post: InventedPost) -> None:
        self.world = world
        self.crowd = crowd
        self.rng = rng
        self.post = post

    def moments(self, count: int) -> list[int]:
        """In order, and thinning out over two days."""
        return sorted(self.post.at + 1 + int(self.rng.triangular(0, 2 * DAY, 0)) for _ in range(count))

    def repost(self, count: int) -> None:
        rng = self.rng
        spreaders: list[InventedPost] = []
        for at in self.moments(count):
            parent = rng.choice(spreaders) if spreaders and rng.random() < 0.45 else self.post
            author, text = rng.choice(self.crowd), phrases.repost_text(rng.choice(phrases.REPOST_WORDS), parent)
            repost = self.world.publish(author, at, text, parent=parent, ip_region=author.ip_region)
            if len(text) < _LONGEST_CHAIN:
                spreaders.append(repost)

    def comment(self, count: int, long_threads: int) -> None:
        """The long threads exist at any scale, even if they take more than `count` comments."""
        rng = self.rng
        threads: list[list[InventedComment]] = []
        in_long_threads = long_threads * (_LONG_THREAD + 1)
        for number, at in enumerate(self.moments(max(count, in_long_threads + count // 2))):
            if long_threads <= number < in_long_threads:
                thread = threads[number % long_threads]
            elif number > long_threads and rng.random() < 0.3:
                thread = rng.choice(threads)
            else:
                threads.append(thread := [])
            reply_to = rng.choice((thread[0], thread[-1])) if thread else None
            address = f"回复@{reply_to.author.name}:" if reply_to and reply_to.root else ""
            author, text = rng.choice(self.crowd), address + rng.choice(phrases.COMMENTS)
            likes = int(rng.paretovariate(1.1)) - 1
            thread.append(
                self.world.comment(self.post, author, at, text, reply_to, likes=likes, ip_region=author.ip_region)
            )

    def like(self, count: int) -> None:
        likers = self.rng.sample(self.crowd, min(count, len(self.crowd)))
        for account, at in zip(likers, self.moments(len(likers)), strict=True):
            self.world.like(self.post, account, at)
