import csv
import json

import pytest
from PIL import Image

from inkprop.gui.cli.main import main
from inkprop.model import cores
from inkprop.model.reading.answer import Answer
from inkprop.model.reading.reader import Reader

from answers import line, table
from inks import picture_of


@pytest.fixture
def read(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(cores, "COUNT", 1)

    def run(*arguments, status=0):
        ended = main(["read", *map(str, arguments)])
        out, run.err = capsys.readouterr()
        assert ended == status, run.err
        return out.splitlines()

    return run


def save_pages(path, *texts):
    first, *rest = (picture_of(text) for text in texts)
    first.save(path, save_all=True, append_images=rest)


@pytest.mark.parametrize("name", ["a.tif", "a.pdf"])
def test_every_page_is_read(read, name):
    save_pages(name, "58", "36")
    found = list(map(json.loads, read(name, "--json")))
    assert [(page["page"], page["text"]) for page in found] == [(1, "58"), (2, "36")]
    assert found[0].keys() >= {"file", "digits", "numbers", "tables"}
    assert [text[:10] for text in read(name)] == ["page 1: 58", "page 2: 36"]


def test_a_folder_goes_to_one_spreadsheet_in_spite_of_a_bad_file(read, tmp_path):
    (folder := tmp_path / "scans").mkdir()
    (tmp_path / "empty").mkdir()
    picture_of("58").save(folder / "p10.png")
    picture_of("36").save(folder / "p2.JPG")
    (folder / "p3.png").write_text("not a picture")
    (folder / "notes.docx").touch()
    assert read("scans", "empty", "--out", "all.CSV", status=1) == []
    with (tmp_path / "all.CSV").open() as file:
        assert [row["c1"] for row in csv.DictReader(file)] == ["36", "58"]
    for named in ("(1): notes.docx", "p3.png", "empty: there are no pictures", "Pages: 2"):
        assert named in read.err


def test_a_fault_on_one_page_costs_no_other(read, monkeypatch):
    def read_picture(self, picture):
        return Answer((line(str(6 // (picture.page - 2))),), picture.page)

    monkeypatch.setattr(Reader, "read_picture", read_picture)
    monkeypatch.setattr(Reader, "read_pictures", lambda self, all_: [*map(self.read_picture, all_)])
    save_pages("a.tif", "1", "2", "3")
    assert read("a.tif", status=1) == ["page 1: -6", "page 3: 6"]
    assert "a.tif: page 2: something unexpected" in read.err


def test_out_never_destroys_an_input_or_an_earlier_result(read, tmp_path):
    picture_of("58").save("a.csv", "PNG")
    picture_of("58").save("a.png")
    before = (tmp_path / "a.csv").read_bytes()
    (tmp_path / "labels.csv").write_text("a.png,58")
    for arguments, message in (
        (["a.png", "--out", "labels.csv"], "a data set's labels"),
        (["a.csv", "--out", tmp_path / "a.csv"], "one of the files to read"),
        (["missing.png", "--out", "a.csv"], "nothing was read"),
        (["a.csv", "--out", "a.png"], "must end in"),
    ):
        read(*arguments, status=1)
        assert message in read.err
    assert (tmp_path / "a.csv").read_bytes() == (tmp_path / "a.png").read_bytes() == before


def test_plain_output_shows_doubt_on_the_line_that_has_it(read, monkeypatch):
    answer = Answer((line("3.14", "15"), line("7", "12~", "?"), table([["1", "", "4~"]])))
    monkeypatch.setattr(Reader, "read_pictures", lambda self, pictures: [answer])
    Image.new("L", (9, 9)).save("a.png")
    assert read("a.png") == ["3.14 15", "7 12 ?  (unsure: 12; ?)", "1\t\t4  (unsure: column 3)"]
