"""Coding and classifying a study's posts and comments: `Study.labels`."""

import os
import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Unpack

from ..analysis.labels import codebooks, drawing, progress
from ..analysis.labels.progress import CodebookSummary
from ..analysis.selection.filter_options import Filters, Records, select
from ..analysis.selection.periods import UNITS
from ..base.choices import one_of
from ..base.errors import BadInput
from ..base.i18n import _
from ..base.labels import AGREED, Codebook, Unit
from ..base.messages import Message
from ..export import coding_sheets
from ..importing import coded_files, label_tables
from ..inputs import commands
from ..privacy.pseudonyms import Pseudonyms
from ..store import database
from ..store.labels import classifiers, counts, draws
from ..store.labels import codebooks as saved_codebooks
from .coding import Coding
from .study_file import StrPath, StudyFile

Paths = StrPath | Iterable[StrPath]
Renaming = Mapping[str, str] | Iterable[str]  # {"happy": "positive"}, or ["happy=positive", "angry,sad=negative"]


@dataclass(frozen=True)
class DrawnSample:
    """Describes a sample that was drawn for coding."""

    ids: tuple[str, ...]  # in the order in which to code them
    seed: int | None  # None if the classifier's doubts chose it
    frame_size: int  # the posts or comments that it was drawn from
    files: tuple[Path, ...]
    is_repeat: bool  # the same sample had been drawn before


@dataclass(frozen=True)
class ImportedLabels:
    """Says what coded files added to a study."""

    new: int
    changed: int  # the same coder had given another value
    uncoded: int  # rows without a label
    removed: int  # rows of posts that were forgotten or removed since
    coders: tuple[str, ...]
    models: tuple[str, ...]


class StudyLabels:
    """Codes and classifies a study's posts or comments. All of it works offline, and while another command collects."""

    def __init__(self, study: StudyFile) -> None:
        self._path = study.path

    def new(
        self,
        name: str,
        *values: str | Iterable[str] | Mapping[str, str | None],
        comments: bool = False,
        replace: bool = False,
    ) -> CodebookSummary:
        """Makes a codebook, for posts or for `comments`. Give each value as VALUE, as VALUE=DEFINITION or in a dict.

        With `replace`, a codebook gets new definitions or further values, and keeps its labels.
        """
        flat = (one for given in values for one in ([given] if isinstance(given, str | Mapping) else given))
        definitions = codebooks.definitions_of(flat)
        with database.editing(self._path, create=True) as db, database.transaction(db):
            return progress.summary(db, codebooks.define(db, name, definitions, _unit(comments), replace=replace))

    def draw(
        self,
        name: str,
        size: int,
        to: StrPath | None = None,
        *,
        seed: int | None = None,
        by: Literal["hour", "day", "week", "month"] | None = None,
        uncertain: bool = False,
        coders: str | Iterable[str] = (),
        comments: bool = False,
        pseudonymize: bool = False,
        **filters: Unpack[Filters],
    ) -> DrawnSample:
        """Draws a random sample of the selection, and writes it to a CSV file or a workbook for each of the `coders`.

        `by` spreads it evenly over periods. A further draw takes other posts, unless it has the same seed and options.
        `uncertain` takes the posts that the classifier is least sure of instead. Without `to`, code it with `coding`.
        """
        commands.at_least(1, size, "size")
        if uncertain and (by or seed is not None):
            raise BadInput(
                Message(_("{option.uncertain} draws nothing at random, so leave out {option.by} and {option.seed}."))
            )
        if seed is not None and not 0 <= seed < 2**63:
            raise BadInput(Message(_("{option.seed} must be a whole number of at most 18 digits, without a sign.")))
        by_period = by and one_of(UNITS, by, "by")
        names = [codebooks.checked_name(coder) for coder in ([coders] if isinstance(coders, str) else coders)]
        files = coding_sheets.file_of_each(self._output(to), names) if to is not None else {}
        with database.reading(self._path) as db:
            codebook = codebooks.named(db, name)
            codebook = codebooks.for_unit(db, codebook, _unit(comments) or codebook.unit)
            records = Records.POSTS if codebook.unit == "posts" else Records.COMMENTS
            selection = select(db, records, codebook.unit, **filters)
            frame = counts.times(db, selection, codebook.unit)
            draw, chances = (
                drawing.most_uncertain(db, codebook, frame, size)
                if uncertain
                else drawing.at_random(db, codebook, frame, size, seed, by_period)
            )
        is_repeat = bool(draw.id)
        # The files are written within the transaction, so that a draw without its files does not count.
        with database.editing(self._path) as db, database.transaction(db):
            if not is_repeat:
                saved_codebooks.save(db, codebook.name, codebook.unit, codebook.definitions)
                draw = draws.save(db, codebook.id, draw, chances, int(time.time()))
            draws.note_files(db, [draw.id], [path.name for path in files])
            wanted = {item_id: {"ref": coded_files.ref(draw.id, place)} for place, item_id in draw.items.items()}
            _refuse_to_overwrite(files, codebook)
            coding_sheets.write(db, codebook, files, wanted, pseudonymize=pseudonymize)
        return DrawnSample(tuple(draw.items.values()), draw.seed, draw.frame_size, tuple(files), is_repeat)

    def import_files(
        self,
        name: str,
        *files: Paths,
        coder: str | None = None,
        model: str | None = None,
        label_column: str | None = None,
        rename: Renaming = (),
    ) -> ImportedLabels:
        """Reads coded samples, or any table of ids and labels. If one row is wrong, nothing is imported.

        The labels are by `coder`; else by the one in the column `coder`; else by the file's name. The coder "agreed"
        settles disagreements. With `model` they are that model's, and never count against a person's.
        """
        if coder and model:
            raise BadInput(Message(_("Give either {option.coder} or {option.model}, not both.")))
        if not (paths := _paths(files)):
            raise BadInput(_("Name at least one file to import."), "files")
        with database.reading(self._path) as db:
            codebook, labels, uncoded, removed = coded_files.read(
                db,
                codebooks.named(db, name),
                paths,
                coder=coder and codebooks.checked_name(coder),
                model=model and codebooks.checked_name(model),
                label_column=label_column,
                renamed=label_tables.renaming(rename),
            )
        with database.editing(self._path) as db, database.transaction(db):
            saved_codebooks.save(db, codebook.name, codebook.unit, codebook.definitions)
            new, changed = saved_codebooks.save_labels(db, codebook.id, labels, int(time.time()))
        coders, models = (
            tuple({label.coder: 0 for label in labels if label.by_model is kind}) for kind in (False, True)
        )
        return ImportedLabels(new, changed, uncoded, removed, coders, models)

    def coding(self, name: str, coder: str) -> Coding:
        """Lets one person code the drawn samples a post at a time, without seeing anybody else's labels."""
        return Coding(self._path, name, coder)

    def show(self, name: str) -> CodebookSummary:
        """Gives a codebook with its progress, agreement, disagreements and classifier."""
        with database.reading(self._path) as db:
            return progress.summary(db, codebooks.named(db, name))

    def codebooks(self) -> list[CodebookSummary]:
        """Gives what `show` does for every codebook of the study."""
        with database.reading(self._path) as db:
            return [progress.summary(db, codebook) for codebook in saved_codebooks.every(db)]

    def write_samples(self, name: str, to: StrPath, coder: str, *, pseudonymize: bool = False) -> int:
        """Writes all that has been drawn as a file for one more coder to fill in, and returns the number of rows."""
        files: dict[Path, str | None] = {self._output(to): codebooks.checked_name(coder)}
        with database.editing(self._path) as db, database.transaction(db):
            codebook = codebooks.named(db, name)
            drawn = draws.of(db, codebook)
            wanted = {
                item_id: {"ref": coded_files.ref(draw.id, place)}
                for draw in drawn
                for place, item_id in draw.items.items()
            }
            draws.note_files(db, [draw.id for draw in drawn], [path.name for path in files])
            _refuse_to_overwrite(files, codebook)
            coding_sheets.write(db, codebook, files, wanted, pseudonymize=pseudonymize)
        return len(wanted)

    def write_disagreements(self, name: str, to: StrPath, *, pseudonymize: bool = False) -> int:
        """Writes the unsettled disagreements as a file to fill in and import, and returns their number."""
        files: dict[Path, str | None] = {self._output(to): AGREED}
        with database.editing(self._path) as db, database.transaction(db):
            codebook = codebooks.named(db, name)
            wanted = {
                one.id: {"disagreement": "; ".join(f"{coder}: {value}" for coder, value in one.labels.items())}
                for one in progress.summary(db, codebook).disagreements
            }
            holding = [draw.id for draw in draws.of(db, codebook) if wanted.keys() & draw.items.values()]
            draws.note_files(db, holding, [path.name for path in files])
            _refuse_to_overwrite(files, codebook)
            coding_sheets.write(db, codebook, files, wanted, pseudonymize=pseudonymize)
        return len(wanted)

    def train(
        self,
        name: str,
        *,
        examples: Paths = (),
        text_column: str | None = None,
        label_column: str | None = None,
        rename: Renaming = (),
        encoder: StrPath | None = None,
        comments: bool = False,
    ) -> CodebookSummary:
        """Trains the codebook's classifier, which labels all other posts and whatever is collected later.

        It learns from the study's labels and from `examples`: tables of texts and labels, whose values make the
        codebook if there is none. `encoder` adds a sentence encoder, by its name on the hub or by its folder.
        """
        from ..analysis.labels import predictions, training

        paths = _paths([examples])
        with database.reading(self._path) as db:
            known = codebooks.find(db, name) if paths else codebooks.named(db, name)
            read_value = label_tables.ValueReader(known, label_tables.renaming(rename))
            outside = label_tables.read_examples(
                paths, read_value, text_column, label_tables.label_headers(name, label_column)
            )
            if known:
                codebook = codebooks.for_unit(db, known, _unit(comments) or known.unit)
            else:
                definitions = codebooks.definitions_of(sorted({example.value for example in outside}))
                codebook = Codebook(0, codebooks.checked_name(name), _unit(comments) or "posts", definitions)
            trained = training.train(
                db, codebook, Pseudonyms(db).without_people, outside, os.fspath(encoder) if encoder else None
            )
        with database.editing(self._path) as db, database.transaction(db):
            codebook = saved_codebooks.save(db, codebook.name, codebook.unit, codebook.definitions)
            classifiers.save(db, codebook.id, *trained)
        with database.reading(self._path) as db:
            predictions.current(db, codebook)
            return progress.summary(db, codebook)

    def remove(self, name: str, *, coder: str | None = None) -> int:
        """Removes a codebook with its labels and classifier, or only one `coder`'s labels. Returns their number."""
        with database.editing(self._path) as db, database.transaction(db):
            codebook = codebooks.named(db, name)
            names = saved_codebooks.coders(db, codebook.id)
            wanted = [one for one in names if coder is None or codebooks.key(one) == codebooks.key(coder)]
            if coder is not None and not wanted:
                one_of(names, coder, "coder")
            removed = sum(saved_codebooks.remove_coder(db, codebook.id, one) for one in wanted)
            if coder is None:
                saved_codebooks.remove(db, codebook.id)
            return removed

    def _output(self, to: StrPath) -> Path:
        if (path := Path(to).expanduser()).resolve() == self._path.resolve():
            raise BadInput(_("{path} is the study itself. Choose another name.").format(path=path))
        return path


def _unit(comments: bool) -> Unit | None:
    return "comments" if comments else None


def _paths(given: Iterable[Paths]) -> list[Path]:
    """Takes files and patterns such as coded/*.xlsx, which Windows leaves to the program."""
    flat = (one for some in given for one in ([some] if isinstance(some, str | os.PathLike) else some))
    return [found for one in flat for found in _expanded(Path(one).expanduser())]


def _expanded(path: Path) -> list[Path]:
    matching = sorted(path.parent.glob(path.name)) if "*" in path.name and not path.exists() else []
    return [one for one in matching if not one.name.startswith("~$")] or [path]  # Excel's mark of an open workbook


def _refuse_to_overwrite(files: Iterable[Path], codebook: Codebook) -> None:
    for path in files:
        if coded_files.holds_labels(path, codebook):
            raise BadInput(_("{path} holds labels, which would be lost. Choose another name.").format(path=path), "to")
