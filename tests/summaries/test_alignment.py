import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reprolib.text.alignment import align

SOURCE = [
    "The tenant appeals from an order for possession made under the Rent Control Act of 1954.",
    "The landlord served the notice on 3 March, two days after the time had run out.",
    "The judge nevertheless held that the notice was good.",
    "We disagree.",
    "A late notice is void, and no later conduct of the tenant can revive it.",
    "The appeal is allowed.",
    "Costs follow the event in this court and in the court below.",
    "The appeal is allowed.",
]


@pytest.mark.parametrize(
    ("extract", "expected", "reason"),
    [
        ([SOURCE[2]], [(2,)], "word for word"),
        (["THE JUDGE, nevertheless,held that the notice was good"], [(2,)], "case, punctuation"),
        (["The trial judge held that the notice was valid."], [(2,)], "altered"),
        (["The landlord served the notice on3march."], [(1,)], "numbers glued to words"),
        ([SOURCE[2] + " " + SOURCE[3]], [(2, 3)], "merged with a short neighbour"),
        ([SOURCE[6] + " " + SOURCE[1]], [(1, 6)], "merged from far apart, out of order"),
        (["A late notice is void.", "No later conduct can revive it."], [(4,), (4,)], "split"),
        ([SOURCE[4], SOURCE[0]], [(4,), (0,)], "reordered"),
        ([SOURCE[4], SOURCE[5]], [(4,), (5,)], "a repeated sentence: the next copy"),
        ([SOURCE[6], SOURCE[5]], [(6,), (7,)], "a repeated sentence: the later copy"),
        (["The notice of the order was sent to the wrong clerk by post."], [()], "common words"),
        (["", "..."], [(), ()], "no words"),
    ],
)
def test_align(extract, expected, reason):
    assert align(extract, SOURCE) == expected, reason


def test_other_scripts_and_an_empty_source():
    assert align(["η έφεση απορρίπτεται"], ["Όχι.", "Η έφεση απορρίπτεται ως αβάσιμη."]) == [(1,)]
    assert align(["Anything."], []) == [()]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.lists(st.text("abé 1.", max_size=30), max_size=8), st.text("abé 1.", max_size=60))
def test_any_text_gives_valid_positions(source, sentence):
    (found,) = align([sentence], source)
    assert list(found) == sorted(set(found))
    assert all(0 <= position < len(source) for position in found)
