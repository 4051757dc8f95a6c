import subprocess
import sys

import pytest

from reprolib.summaries import Extractor


@pytest.mark.parametrize("module", ["roles.train", "summaries", "keypoints.shipped"])
def test_no_entry_lets_the_sample_replace_a_shipped_model(module):
    command = [sys.executable, "-m", f"reprolib.{module}", "--sample"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 1 and "the shipped model is kept" in done.stderr


def test_a_model_is_written_where_asked(reprolib_command, tmp_path):
    done = reprolib_command("train", "summaries", "--sample", "--out", tmp_path / "model.npz")
    assert done.returncode == 0, done.stderr
    assert isinstance(Extractor.load(tmp_path / "model.npz"), Extractor)


def test_one_file_cannot_hold_every_model(reprolib_command, tmp_path):
    done = reprolib_command("train", "--out", tmp_path / "model")
    assert done.returncode == 1 and "name one of roles" in done.stderr
