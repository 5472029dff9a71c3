"""Writing a table. Each writer streams, and returns the number of rows."""

import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, TypeVar

from msgspec import json

from ..base.errors import BadInput, WeitrawlError
from ..base.files import replacing
from ..base.i18n import _
from .columns import Sheet
from .csv_writer import write_csv
from .parquet_writer import write_parquet
from .workbook import write_xlsx

Writer = Callable[[BinaryIO, Sheet], int]
Format = TypeVar("Format")


def write_json_lines(stream: BinaryIO, sheet: Sheet) -> int:
    count, encode = 0, json.Encoder().encode
    for row in sheet.rows():
        # Some readers take these three characters for the end of a line.
        line = encode(row).replace(b"\xe2\x80\xa8", rb"\u2028").replace(b"\xe2\x80\xa9", rb"\u2029")
        stream.write(line.replace(b"\xc2\x85", rb"\u0085") + b"\n")
        count += 1
    return count


WRITERS: dict[str, Writer] = {
    ".csv": write_csv,
    ".xlsx": write_xlsx,
    ".parquet": write_parquet,
    ".jsonl": write_json_lines,
    ".ndjson": write_json_lines,
}


def by_ending(path: Path, formats: Mapping[str, Format]) -> Format:
    if path.suffix.lower() not in formats:
        raise BadInput(_("The name {path} must end in one of: {endings}.").format(path=path, endings=" ".join(formats)))
    return formats[path.suffix.lower()]


@contextmanager
def output(path: Path) -> Iterator[BinaryIO]:
    """Yields the stream for an export. The file appears, or changes, only once it is whole."""
    if path.is_dir() or not path.parent.is_dir():
        raise BadInput(_("Cannot write {path}: give the name of a file in a folder that exists.").format(path=path))
    try:
        # The system deletes this file even if the process is killed, so a draft exists only while it is copied.
        with tempfile.TemporaryFile(dir=path.parent) as written:
            # Write-only, since text on a stream that can also be read resets a decoder at each write.
            with open(written.fileno(), "wb", closefd=False) as stream:
                yield stream
            written.seek(0)
            with replacing(path) as draft, draft.open("wb") as copy:
                shutil.copyfileobj(written, copy)
    except OSError as fault:
        raise WeitrawlError(
            _(
                "Cannot write {path}: {cause}. If it is open in Excel, close it; or choose another name. "
                "The study is unharmed."
            ).format(path=path, cause=fault.strerror or fault)
        ) from fault
