import numpy as np
import pytest

from reprolib.errors import InputError
from reprolib.summaries import Extractor, shipped

DAMAGED = "this is damaged, or is not an extractor"


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("format", lambda old: old + 1, "upgrade reprolib"),
        ("format", lambda old: old - 1, "fit it again"),
        ("dual_", None, DAMAGED),
        ("dual_", lambda old: old[1:], DAMAGED),
        ("linear_", lambda old: old[:, 1:], DAMAGED),
        ("linear_", lambda old: old * np.nan, DAMAGED),
        ("terms_", lambda old: old + 2**20, DAMAGED),
        ("idf_", lambda old: old.astype(object), DAMAGED),
        ("scale_", lambda old: old * 0, DAMAGED),
        ("ratio_", lambda old: "half", DAMAGED),
    ],
)
def test_a_bad_field_is_explained(name, change, message, tmp_path):
    with np.load(shipped.PATH) as saved:
        arrays = dict(saved)
    old = arrays.pop(name)
    np.savez(tmp_path / "odd.npz", **arrays, **({name: change(old)} if change else {}))
    with pytest.raises(InputError, match=f"odd.npz: .*{message}"):
        Extractor.load(tmp_path / "odd.npz")


@pytest.mark.parametrize(
    ("size", "message"), [(0, "empty"), (2, DAMAGED), (5000, "damaged or incomplete")]
)
def test_a_file_cut_short_is_explained(size, message, tmp_path):
    (tmp_path / "odd.npz").write_bytes(shipped.PATH.read_bytes()[:size])
    with pytest.raises(InputError, match=f"odd.npz: .*{message}"):
        Extractor.load(tmp_path / "odd.npz")
