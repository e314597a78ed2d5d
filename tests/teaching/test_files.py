from pathlib import Path

import pytest

from clustep.core.errors import Refusal
from clustep.teaching.files import FileExists, write_file


@pytest.fixture
def old(tmp_path):
    (tmp_path / "a.md").write_text("old")
    return tmp_path / "a.md"


def test_a_file_is_overwritten_only_when_asked(old):
    with pytest.raises(FileExists):
        write_file(old, "new")
    assert old.read_text() == "old"
    write_file(old, "new", overwrite=True)
    assert old.read_text() == "new"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize("name", ["a.md", "b.md"])
def test_a_write_that_fails_leaves_the_folder_as_it_was(old, monkeypatch, name):
    def fail(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "replace", fail)
    with pytest.raises(Refusal, match="No space left"):
        write_file(old.with_name(name), "new", overwrite=name == old.name)
    assert old.read_text() == "old"
    assert list(old.parent.iterdir()) == [old]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("no/a.md", "Cannot write"), ("", "not a file"), ("a" * 300, "Cannot write")],
)
def test_a_bad_path_is_refused(tmp_path, name, cause):
    with pytest.raises(Refusal, match=cause):
        write_file(tmp_path / name, "text", overwrite=True)
