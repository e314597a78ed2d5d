import csv
import io

import numpy as np
import pytest

from clustep.teaching.spreadsheet import csv_line, csv_text


def cells_of(text):
    return list(csv.reader(io.StringIO(text.removeprefix("\ufeff"), newline="")))


def test_a_file_begins_with_the_mark_that_tells_excel_its_encoding():
    assert csv_text([["甲", 1]]).encode() == b"\xef\xbb\xbf" + "甲,1\r\n".encode()


@pytest.mark.parametrize("text", ["=1+1", "+A1", "-2+3", "@SUM(A1)", "  =1+1", "＝1+1", "-e5"])
def test_text_that_looks_like_a_formula_is_marked_as_text(text):
    assert cells_of(csv_line([text])) == [["'" + text]]


@pytest.mark.parametrize("start", ["\t", "\r", "\n"])
def test_white_space_does_not_hide_a_formula(start):
    assert cells_of(csv_line([start + "=1+1"]))[0][0].startswith("'")


def test_numbers_stay_numbers():
    row = [-3, np.float64(-1.5), "-2.5", "+4", "-1e-3", "-1,5", "-12%", "-", None]
    assert cells_of(csv_line(row)) == [["-3", "-1.5", *row[2:-1], ""]]


def test_commas_quotes_and_line_breaks_survive_and_escape_codes_do_not():
    row = ['a, "b"', "two\nlines", "\x1b[2J"]
    assert cells_of(csv_line(row)) == [[*row[:2], "\ufffd[2J"]]


def test_rows_added_one_at_a_time_make_the_same_file():
    rows = [["name", "score"], ["=x", 1], ["乙", 0.5]]
    assert csv_text(rows[:1]) + "".join(map(csv_line, rows[1:])) == csv_text(rows)
