"""The command line: a thin layer over the public library."""

import atexit
import gc
import gettext
import io
import os
import sys
from collections.abc import Sequence

from ..base import i18n
from ..base.errors import WeitrawlError
from ..base.i18n import _
from .wording import for_terminal

INTERRUPTED = 130


def main(words: Sequence[str] | None = None) -> int:
    """Runs one command, prints its error if it has one, and returns the exit status."""
    gc.set_threshold(50_000)  # by default Python spends a fifth of a large result's time looking for cycles in it
    atexit.register(gc.freeze)  # nor need it look for them while it shuts down
    try:
        _prepare_terminal()
        from .commands import parser  # inside the try, since Ctrl+C can come at any time

        words = sys.argv[1:] if words is None else words
        options = vars(parser(words[0] if words else None).parse_args(words))
        status: int = options.pop("handler")(**options) or 0
        sys.stdout.flush()
        return status
    except WeitrawlError as fault:
        print(for_terminal(fault), file=sys.stderr)
        return fault.exit_status
    except KeyboardInterrupt:
        print(_("Interrupted. Progress is saved; repeat the command to go on."), file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    except OSError as fault:
        print(_("The system refused: {cause}").format(cause=fault), file=sys.stderr)
        return 1


def _prepare_terminal() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # a name may hold what the console's code page lacks
        sys.stdout.reconfigure(errors="backslashreplace")
    # argparse looks its own words up through these.
    os.environ["LANGUAGE"] = i18n.language()
    gettext.bindtextdomain(i18n.DOMAIN, i18n.LOCALE_FOLDER)
    gettext.textdomain(i18n.DOMAIN)
