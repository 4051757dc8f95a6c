import numpy as np
import pytest

from reprolib.errors import InputError
from reprolib.learning import storage

DAMAGED = "this is damaged, or is not a toy saved by reprolib"


def load(path):
    with storage.loading(path, "a toy"):
        fields = storage.read_json(path, newest=1)
        return storage.named_numbers(fields["weights"]), storage.finite_array(fields["row"], 2)


def test_what_was_written_is_read(tmp_path):
    storage.write_json(tmp_path / "toy", {"weights": {"a": 1}, "row": [1, 2.5]}, version=1)
    weights, row = load(tmp_path / "toy")
    assert weights == {"a": 1.0}
    assert np.array_equal(row, [1, 2.5])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "the file is empty"),
        ('{"format": 1, "weig', DAMAGED),
        ("[1]", DAMAGED),
        ("[" * 100_000, DAMAGED),
        ('{"format": true, "weights": {}, "row": [1, 2]}', DAMAGED),
        ('{"format": 1, "row": [1, 2]}', DAMAGED),
        ('{"format": 1, "weights": {"a": "1"}, "row": [1, 2]}', DAMAGED),
        ('{"format": 1, "weights": {"a": NaN}, "row": [1, 2]}', DAMAGED),
        ('{"format": 1, "weights": {}, "row": [1, 2, 3]}', DAMAGED),
        ('{"format": 1, "weights": {}, "row": [[1], [2]]}', DAMAGED),
        ('{"format": 1, "weights": {}, "row": [1, Infinity]}', DAMAGED),
        (
            '{"format": 2}',
            "the model has format 2, and this release reads up to 1: upgrade reprolib",
        ),
    ],
    ids=lambda value: value[:60],
)
def test_a_bad_file_gets_one_line_that_names_it(content, message, tmp_path):
    (tmp_path / "toy").write_text(content)
    with pytest.raises(InputError) as raised:
        load(tmp_path / "toy")
    assert str(raised.value) == f"{tmp_path / 'toy'}: {message}"
