"""Removing people from a Study."""

from typing import TYPE_CHECKING

from ..base.choices import Names
from ..base.errors import BadInput
from ..base.i18n import _
from ..base.messages import Message
from ..inputs import commands
from .study_file import StrPath, StudyFile

if TYPE_CHECKING:
    from ..privacy.forget import Removed


def forget(
    study: StudyFile,
    *accounts: Names,
    from_file: StrPath | None = None,
    clear_names: bool = False,
    dry_run: bool = False,
) -> "Removed":
    """Removes people from the study and its raw replies for good, and keeps them out. Sends nothing.

    An account is an id, a name or a link. With `clear_names`, their names are also replaced where they have no @.
    With `dry_run`, it only tells what would go.
    """
    from ..crawl import plans
    from ..privacy.forget import forget

    if not (subjects := commands.account_subjects(accounts, from_file)):
        raise BadInput(
            Message(_("Name at least one account."), advice=_("Or give a list with {option.from_file}.")),
            "accounts",
        )
    return forget(study.path, subjects, plans.after_removal, dry_run=dry_run, clear_names=clear_names)
