"""Splits a user's text table into headings and columns of numbers (docs/plots.md)."""

import codecs
import csv
import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from run_files import InputError

SPREADSHEET_ERROR = r"#(?:N/A|[A-Z/0]+[!?])"
COMMENT = re.compile(rf"(?!{SPREADSHEET_ERROR})#.*")
EMPTY_CELL = re.compile(rf"[-–—?.]*|n/?a|null|none|{SPREADSHEET_ERROR}", re.IGNORECASE)
NUMBER = re.compile(r"[-+]?((\d+[.,]?\d*|[.,]\d+)([ed][-+]?\d+)?|nan|inf)", re.IGNORECASE)
UNIT = re.compile(r"\[[^]]*\]|(?<!\S)\([^()\s]*\)(?!\S)")


def value(cell: str) -> float | None:
    """NaN if the cell is empty, and None if it is text. Fortran writes 1d-3."""
    if NUMBER.fullmatch(cell):
        return float(cell.lower().replace(",", ".").replace("d", "e"))
    return math.nan if EMPTY_CELL.fullmatch(cell) else None


def split(text: str, keeps_tabs: bool) -> list[str]:
    text = text.replace("−", "-").replace("\xa0", " ")
    if keeps_tabs:
        delimiter = "\t"
    elif ";" in text:
        delimiter = ";"
    elif "," in text and not re.search(r"[^,\s]\t", text.strip()):
        delimiter = ","
    else:
        return [cell.strip('"') for cell in UNIT.sub(" ", text).split()]
    cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    return [cell.strip().strip('"') for cell in cells]


class Line:
    def __init__(self, number: int, text: str, keeps_tabs: bool) -> None:
        self.number = number
        self.is_comment = text.lstrip().startswith("%") or bool(COMMENT.match(text.lstrip()))
        self.text = text.lstrip("#% \t") if self.is_comment else COMMENT.sub("", text)
        self.cells = split(self.text, keeps_tabs)
        self.values = [value(cell) for cell in self.cells]
        self.words = {column for column, each in enumerate(self.values) if each is None}
        self.has_number = not self.is_comment and any(map(NUMBER.fullmatch, self.cells))

    @property
    def headings(self) -> list[str]:
        return self.cells[: max(self.words, default=-1) + 1]

    @property
    def numbered(self) -> dict[int, str]:
        """The entries of a list such as `1 y  2 <u>`."""
        items = [re.fullmatch(r"(\d+) (.+)", i) for i in re.split(r"\s{2,}", self.text.strip())]
        return {int(item[1]): item[2] for item in items if item} if all(items) else {}


@dataclass
class Column:
    heading: str
    values: np.ndarray | None  # None for a column of text


def numbered_headings(lines: list[Line]) -> list[str]:
    """The list may take several lines."""
    found = {number: entry for line in lines for number, entry in line.numbered.items()}
    count = next(count for count in range(len(found) + 1) if count + 1 not in found)
    return [found[column + 1] for column in range(count)]


def check_rows(path: Path, rows: list[Line]) -> None:
    for row in rows:
        if len(row.cells) != len(rows[0].cells):
            raise InputError(f"{path}:{row.number}: this row is not as long as the first")
    for column in range(len(rows[0].cells)):
        texts = [row for row in rows if column in row.words]
        if texts and any(NUMBER.fullmatch(row.cells[column]) for row in rows):
            place, cell = f"{path}:{texts[0].number}", texts[0].cells[column]
            raise InputError(f"{place}: this row is not all numbers: it has '{cell}'")
    # With both marks, one of them may separate thousands.
    numbers = [(row.number, cell) for row in rows for cell in row.cells if NUMBER.fullmatch(cell)]
    if all(any(mark in cell for _, cell in numbers) for mark in ".,"):
        for number, cell in numbers:
            if re.fullmatch(r"[-+]?[1-9]\d{0,2}[.,]\d{3}", cell):
                raise InputError(f"{path}:{number}: '{cell}' is ambiguous; use one decimal mark")


def columns_of(
    path: Path, lines: list[Line], is_header: Callable[[list[str]], bool]
) -> list[Column]:
    lines = [line for line in lines if line.words or line.has_number]
    numeric = [line for line in lines if line.has_number]
    if not numeric:
        raise InputError(f"{path} has no rows of numbers")
    # A title may hold numbers too, but it has words where the last row has none.
    last = numeric[-1]
    first = next(
        line
        for line in numeric
        if not line.words or (line.words <= last.words and len(line.cells) == len(last.cells))
    )
    above = lines[: lines.index(first)]
    fitting = [line for line in above if 1 < len(line.headings) <= len(first.cells)]
    header = next((line for line in reversed(fitting) if is_header(line.headings)), None)
    headings = numbered_headings(above)
    # Units may follow the names. Anything with a number is a row, though it be a faulty one.
    names = (
        next(line for line in above if len(headings) in line.numbered) if headings[1:] else header
    )
    if names:
        first = next(line for line in numeric if line.number > names.number)
    rows = [line for line in lines if line.number >= first.number and not line.is_comment]
    check_rows(path, rows)

    table = list(zip(*(row.values for row in rows), strict=True))
    filled = [i for i, cells in enumerate(table) if None in cells or np.isfinite(cells).any()]
    if len(filled) < 2:
        raise InputError(f"{path}:{first.number}: a table needs two columns or more")
    count = filled[-1] + 1
    if len(headings) < count:
        headings = header.headings if header else above[-1].headings if above else []
        if not count <= len(headings) <= len(table):
            raise InputError(f"{path}:{first.number}: no line above names its {count} columns")
    return [Column(headings[i], None if None in table[i] else np.array(table[i])) for i in filled]


def read_columns(path: Path, is_header: Callable[[list[str]], bool]) -> list[Column]:
    """`is_header` tells the line of names from titles and units. Empty columns are left out."""
    data = path.read_bytes()
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    text = data.decode("utf-16" if is_wide else "utf-8-sig", errors="replace")

    def read(keeps_tabs: bool) -> list[Column]:
        try:
            lines = [Line(*each, keeps_tabs) for each in enumerate(text.splitlines(), 1)]
        except csv.Error as error:
            raise InputError(f"{path} is not a table of text: {error}") from None
        return columns_of(path, lines, is_header)

    # Tabs either align the columns, as spaces do, or each ends a cell, as in a spreadsheet.
    try:
        return read(keeps_tabs=False)
    except InputError:
        if not re.search(r"\d\t|\t\d", text):
            raise
        return read(keeps_tabs=True)
