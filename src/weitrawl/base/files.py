"""Writing a file so that nobody ever sees half of it, and so that a killed writer leaves no hidden copy for long.

While a draft exists, its writer holds a lock beside it. The system releases the lock of a killed process, and so
the next writer in that folder can tell an abandoned draft from one in use.
"""

import os
import shutil
import sqlite3
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from .lock import FileLock

_DRAFTS = ".weitrawl-*.part"
_WAITS_FOR_A_HELD_FILE = (0.02, 0.1, 0.3, 0.6)

Result = TypeVar("Result")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a path to write, which takes the place of `path` if the block succeeds."""
    with _draft(path.parent) as draft:
        yield draft
        patiently(lambda: draft.replace(path))


def patiently(use_file: Callable[[], Result]) -> Result:
    """Repeats an operation for about a second if its file is held, as virus scanners on Windows hold new files."""
    for wait in _WAITS_FOR_A_HELD_FILE:
        try:
            return use_file()
        except PermissionError:
            time.sleep(wait)
    return use_file()


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """Yields a temporary folder for a study's data, which only the user can open."""
    with _draft(Path(tempfile.gettempdir())) as folder:
        folder.mkdir(mode=0o700)
        yield folder


def remove_abandoned_drafts(folder: Path) -> None:
    """Deletes what killed writers left in the folder and among the system's temporary files."""
    for place in {folder, Path(tempfile.gettempdir())}:
        for draft in list(place.glob(_DRAFTS)):
            # It may be another user's, or on a disk that has no locks.
            with suppress(OSError, sqlite3.Error):
                with closing(FileLock(_lock_path(draft))) as lock:
                    is_abandoned = lock.try_acquire()
                if is_abandoned:
                    _remove(draft)


@contextmanager
def _draft(folder: Path) -> Iterator[Path]:
    """Yields a free name in the folder, and afterwards removes whatever has that name."""
    remove_abandoned_drafts(folder)
    draft = folder / _DRAFTS.replace("*", os.urandom(8).hex())
    with ExitStack() as stack:
        stack.callback(_remove, draft)
        with suppress(sqlite3.Error):  # a disk without locks can still be written to
            stack.enter_context(closing(FileLock(_lock_path(draft)))).try_acquire()
        yield draft


def _lock_path(draft: Path) -> Path:
    return draft.with_suffix(".lock")


def _remove(draft: Path) -> None:
    with suppress(OSError):  # the next writer tries again
        if draft.is_dir():
            shutil.rmtree(draft)
        else:
            draft.unlink(missing_ok=True)
        _lock_path(draft).unlink(missing_ok=True)
