import json

import pytest

from reprolib import corpora
from reprolib.corpora.judgments.annocaselaw import _read
from reprolib.corpora.judgments.many_courts import _labelled
from reprolib.errors import InputError
from reprolib.text import Document


@pytest.mark.parametrize(("name", "size"), [("many_courts", 403), ("scc_triples", 219)])
def test_the_labels_fit_the_real_texts_and_the_sample_has_their_shape(
    name, size, shared, monkeypatch
):
    monkeypatch.setenv("REPROLIB_MIRROR", str(shared / "data"))
    cases, sample = getattr(corpora, name)(), getattr(corpora, name)(sample=True)
    assert len({case.id for case in cases}) == size
    assert cases[0].meta.keys() == sample[0].meta.keys()
    assert all(0 <= s.start < s.end <= len(case.text) for case in cases for s in case.annotations)


def test_labels_are_refused_on_another_text():
    with pytest.raises(InputError, match="not the one that was labelled"):
        _labelled(Document.from_text("It is void."), {"crc32": 0}, "US/TaxCourt")


def test_annocaselaw_loses_its_summary_and_its_files_name(tmp_path):
    text = "The step was wet all day. The judgment is reversed.\n\nPLAIN ENGLISH SUMMARY\nShe won."
    marks = {"Outcome": ["*308The judgment is reversed."]}
    path = tmp_path / "annotator.json"
    path.write_text(json.dumps({"text": text, "class": "reverse", "annotations": marks}))
    [case] = _read([(7, path)])
    assert (case.id, case.labels, case.meta["outcome"]) == ("7", [None, "Outcome"], "allow")
    assert "won" not in case.text
