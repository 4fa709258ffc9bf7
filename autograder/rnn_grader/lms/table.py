"""A CSV file that can be changed in a few cells and saved as it was in all the others."""

import csv
import io
import re
from dataclasses import dataclass
from pathlib import Path

from clevercsv import Detector

from rnn_grader.course.text import read_text
from rnn_kit._errors import UserError

_SAMPLE_LINES = 60


@dataclass
class Row:
    """A record: the line that it starts on, its cells, and its text in the file."""

    line: int
    cells: list[str]
    text: str

    def get(self, column: int | None) -> str:
        """Return a cell without the space around it; nothing if the row is short of it."""
        if column is None or column >= len(self.cells):
            return ""
        return self.cells[column].strip("\ufeff\u200b\0").strip()


@dataclass
class Table:
    """Every record of a file, titles and empty rows included."""

    path: Path
    rows: list[Row]
    delimiter: str
    spaced: bool
    encoding: str

    def put(self, row: Row, column: int, value: str) -> None:
        """Change one cell, and no other character of the file."""
        body = row.text.rstrip("\r\n")
        line_end = row.text[len(body) :]
        body += self.delimiter * (column + 1 - len(row.cells))
        row.cells += [""] * (column + 1 - len(row.cells))
        mark = re.escape(self.delimiter)
        cell = rf'(?>{" *" if self.spaced else ""}"(?:[^"]|"")*")?[^{mark}]*'
        found = re.match(rf"(?:{cell}{mark}){{{column}}}({cell})", body)
        assert found
        quoted = found[1].lstrip().startswith('"') or self.delimiter in value
        text = '"{}"'.format(value.replace('"', '""')) if quoted else value
        row.cells[column] = value
        row.text = body[: found.start(1)] + text + body[found.end(1) :] + line_end

    def to_bytes(self) -> bytes:
        """Return the file as it now stands."""
        return "".join(row.text for row in self.rows).encode(self.encoding)


def read_table(path: Path) -> Table:
    """Read a file with commas, semicolons, tabs or bars between its cells."""
    text, encoding = read_text(path)
    lines = io.StringIO(text, newline="").readlines()
    sample = "".join(lines[:_SAMPLE_LINES]).replace("\0", "")
    dialect = Detector().detect(sample, delimiters=list(",;\t|")) if sample.strip() else None
    delimiter = (dialect and dialect.delimiter) or ","
    # skipinitialspace: a quote after ", " still opens a quoted cell.
    spaced = f'{delimiter} "' in sample
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=spaced)
    rows, start = [], 0
    try:
        for cells in reader:
            row = Row(start + 1, cells, "".join(lines[start : reader.line_num]))
            if reader.line_num > start + 1 and row.text.count('"') % 2:
                raise UserError(f"{path}, line {row.line}: a quotation mark is never closed.")
            rows.append(row)
            start = reader.line_num
    except csv.Error as error:
        raise UserError(f"{path}, line {start + 1}: {error}.") from None
    return Table(path, rows, delimiter, spaced, encoding)


def number(text: str) -> float | None:
    """Return the value of "10", "10.5", "10,5" or "1.000,00"; None for anything else."""
    found = re.fullmatch(r"(\d+|\d{1,3}(?:[.,'’\s]\d{3})+(?=[.,]))(?:[.,](\d*))?", text.strip())
    if found is None:
        return None
    whole = re.sub(r"\D", "", found[1])
    return float(f"{whole}.{found[2] or 0}")
