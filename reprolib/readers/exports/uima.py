"""UIMA's CAS, as JSON or as XMI, through dkpro-cassis, which also converts the UTF-16 offsets."""

import json
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

from reprolib.errors import InputError
from reprolib.readers.exports.marking import Layer
from reprolib.text import Span

Content = tuple[str, dict[Layer, list[Span]], list[Span]]

_SENTENCE = "de.tudarmstadt.ukp.dkpro.core.api.segmentation.type.Sentence"
_STRUCTURAL = ("uima.", ".api.segmentation.", ".api.metadata.", ".clarin.webanno.", "org.dkpro.")
_ANNOTATION = "uima.tcas.Annotation"
_INHERITED = ("sofa", "begin", "end")
# XML 1.1 allows these, such as the form feed between a PDF's pages, but lxml reads only 1.0.
_CONTROL = re.compile(r"&#(?:0*(?:[1-8]|1[124-9]|2\d|3[01])|x0*(?:[1-8bcef]|1[\da-f]));", re.I)


def read_json(cas: dict[str, Any]) -> Content:
    """The text, the spans of each layer and the sentences of a CAS in JSON."""
    from cassis import load_cas_from_json

    with _loading():
        return _content(load_cas_from_json(json.dumps(_with_types(cas))))


def read_xmi(xmi: str, type_system: str) -> Content:
    """The same for XMI, which cannot be read without its type system."""
    from cassis import load_cas_from_xmi

    if "<!DOCTYPE" in xmi or "<!DOCTYPE" in type_system:
        raise InputError("XML with a DOCTYPE can expand without limit, and UIMA writes none")
    xmi = _CONTROL.sub(" ", xmi)
    with _loading():
        return _content(load_cas_from_xmi(xmi, typesystem=_type_system(type_system), trusted=True))


@contextmanager
def _loading() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        warnings.filterwarnings("error", "Not mapping external offset")
        try:
            yield
        except UserWarning:
            raise InputError("a span lies outside the text") from None
        except Exception as error:  # cassis and lxml raise a dozen unrelated kinds
            raise InputError(f"not a readable UIMA CAS ({str(error)[:100]})") from None


@lru_cache(maxsize=1)  # every file of a project has the same one, and it is slow to load
def _type_system(xml: str) -> Any:
    from cassis import load_typesystem

    return load_typesystem(xml)


def _with_types(cas: dict[str, Any]) -> dict[str, Any]:
    """An export may leave out its types, which cassis needs, so describe them from the records."""
    declared = cas.get("%TYPES") or {}
    types = dict(declared)
    records = cas["%FEATURE_STRUCTURES"]
    for record in records.values() if isinstance(records, dict) else records:
        if (name := record["%TYPE"]) in declared or name.startswith("uima.") or name[-1] == "]":
            continue
        parent = _ANNOTATION if "@sofa" in record else "uima.cas.TOP"
        described = types.setdefault(name, {"%NAME": name, "%SUPER_TYPE": parent})
        for key in record:
            if key[0] != "%" and key.lstrip("@#") not in _INHERITED:
                kind = "uima.cas.TOP" if key[0] == "@" else "uima.cas.String"
                described[key.lstrip("@#")] = {"%RANGE": kind}
    return cas | {"%TYPES": types}


def _content(cas: Any) -> Content:
    layers: dict[Layer, list[Span]] = {}
    sentences = []
    features: dict[str, list[str]] = {}
    for mark in cas.select(_ANNOTATION):
        name, span = mark.type.name, Span(mark.begin or 0, mark.end or 0)
        if name == _SENTENCE:
            sentences.append(span)
        if name not in features:
            features[name] = _label_features(mark.type, cas.typesystem)
        for feature in features[name]:
            value = mark.get(feature) if feature else None
            # A multi-valued feature is an array of labels.
            for label in getattr(value, "elements", None) or [value]:
                plain = str(label) if isinstance(label, str | int | float) else ""
                layers.setdefault(Layer(name, feature), []).append(span._replace(label=plain))
    if not isinstance(cas.sofa_string, str):
        raise ValueError("it holds no text")
    return cas.sofa_string, layers, sorted(sentences)


def _label_features(kind: Any, types: Any) -> list[str]:
    """The features of a type that may hold labels: none for tokens, metadata and relations."""
    own = [feature for feature in kind.all_features if feature.name not in _INHERITED]
    if any(part in kind.name for part in _STRUCTURAL) or any(f.name == "Governor" for f in own):
        return []
    return [
        feature.name
        for feature in own
        if types.is_primitive(feature.rangeType) or types.is_primitive_array(feature.rangeType)
    ] or [""]
