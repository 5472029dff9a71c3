"""The SQL conditions of the filters `--exclude` and `--label`, which read temporary tables of this connection."""

from ...base.labels import LabelFilter, Unit
from ...base.verification import Verification


def flags_table(unit: Unit) -> str:
    """Names the table that has a row for each item that is a copy or reads as an advertisement."""
    return f"flags_of_{unit}"


def labels_table(wanted: LabelFilter) -> str:
    """Names the table that says of each labelled item whether it passes the filter, and how that is known."""
    return f"labelled_{wanted.codebook_id:d}_{repr(wanted.values).encode().hex()}"


def is_excluded(exclusion: str, unit: Unit) -> str:
    """Gives the condition, never NULL, under which an exclusion leaves out a row of the table `unit`."""
    flagged = f"EXISTS (SELECT 1 FROM {flags_table(unit)} AS flags WHERE flags.item_id = {unit}.id AND {{}})"
    of_posts = unit == "posts"
    return {
        "duplicates": flagged.format("duplicate_of IS NOT NULL"),
        "ads": f"({flagged.format('is_advertisement')}{' OR posts.promoted IS 1' * of_posts})",
        "organisations": f"""EXISTS (SELECT 1 FROM users AS author WHERE author.id = {unit}.user_id
                                     AND author.verified_kind != '{Verification.PERSON}')""",
        "reposts": "posts.is_repost" if of_posts else "0",
    }[exclusion]


def has_label(wanted: LabelFilter, post_id: str, comment_id: str = "NULL") -> str:
    """Gives the condition that a row has one of the values. It is NULL without a label.

    A comment has its own label where the codebook is for comments, and otherwise that of its post.
    """
    item_id = post_id if wanted.unit == "posts" else comment_id
    return f"(SELECT passes FROM {labels_table(wanted)} AS judged WHERE judged.item_id = {item_id})"
