"""The public library, which `weitrawl` exports. Each module is loaded when it is first named."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import cases as cases
    from . import collecting as collecting
    from . import counting as counting
    from . import depositing as depositing
    from . import estimates as estimates
    from . import exploring as exploring
    from . import findings as findings
    from . import forgetting as forgetting
    from . import importing as importing
    from . import labels as labels
    from . import media as media
    from . import removing as removing
    from . import report as report
    from . import status as status
    from . import strips as strips
    from . import themes as themes
    from . import topics as topics
    from . import watching as watching
    from . import words as words
else:

    def __getattr__(name: str) -> object:
        if not find_spec(module := f"{__name__}.{name}"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return import_module(module)
