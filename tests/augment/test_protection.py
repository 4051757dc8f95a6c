import pickle
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reprolib.augment import UNPROTECTED, Protection, mine_terms, read_terms
from reprolib.augment.protection import builtin_terms
from reprolib.errors import InputError
from reprolib.text import word_pattern
from reprolib.text.tokens import fold, tokenize


def found(protection, text):
    return [text[span.start : span.end] for span in protection.find(text)]


@pytest.mark.parametrize(
    ("term", "text", "expected", "reason"),
    [
        ("negligence", "Negligence was never pleaded", ["Negligence"], "capitals"),
        ("Judicial Review", "by JUDICIAL REVIEWS", ["JUDICIAL REVIEWS"], "capitals and a plural"),
        ("judicial review", "a judicial\r\nreview", ["judicial\r\nreview"], "a line break"),
        ("judicial review", "a judicial\xa0review", ["judicial\xa0review"], "a no-break space"),
        ("set off", "by set-off", ["set-off"], "a hyphen for a space"),
        ("72(1)", "under section 72(1) was", ["72(1)"], "brackets"),
        ("steal", "he stole what was stolen", ["stole", "stolen"], "an irregular verb"),
        ("pleaded", "she pleads", ["pleads"], "the term itself is inflected"),
        ("strike out", "it was struck out", ["struck out"], "the first word is inflected"),
        ("attorney general", "two attorneys general", ["attorneys general"], "likewise"),
        ("tortfeasors", "a tortfeasor", ["tortfeasor"], "a word in no dictionary"),
        ("estop", "they are estopped", ["estopped"], "a doubled consonant"),
        ("tenant", "the tenant’s flat", ["tenant"], "a possessive"),
        ("fiduciary", "a ﬁduciary", ["ﬁduciary"], "a ligature from a PDF"),
        ("negligence", "in negli\xadgence", ["negli\xadgence"], "a soft hyphen"),
        (
            "référé",
            "un re\u0301fe\u0301re\u0301",
            ["re\u0301fe\u0301re\u0301"],
            "combining accents",
        ),
        ("lien", "a \x1b[1;31mlien\x1b[0m arose", ["lien"], "a terminal's colours"),
        ("lien", "a \x1b[01m\x1b[Kli\x1b[m\x1b[Ken", ["li\x1b[m\x1b[Ken"], "grep's, in a word"),
        ("set off", "set\x1b(B\x1b[m off", ["set\x1b(B\x1b[m off"], "tput's, between words"),
        ("lien", "\x1b]8;;file:a\x1b\\lien\x1b]8;;\x1b\\", ["lien"], "a terminal's link"),
        ("\x1b[31mlien\x1b[0m", "a lien", ["lien"], "the term itself is coloured"),
        ("lien", "a li\u2060e\u200en", ["li\u2060e\u200en"], "a joiner and a mark of direction"),
        ("set off", "set\u200boff", ["set\u200boff"], "a zero-width space"),
        ("annuler", "la cour annule les actes annulés", ["annule", "annulés"], "French verbs"),
        ("faute grave", "pour des fautes graves", ["fautes graves"], "French plurals"),
        ("έφεση", "Η ΈΦΕΣΗ απορρίπτεται", ["ΈΦΕΣΗ"], "Greek"),
        ("盗窃", "他犯了盗窃罪", ["盗窃"], "a script without spaces"),
        ("lien", "📎 a lien", ["lien"], "offsets after an emoji"),
        ("lien", "an alien client", [], "not inside other words"),
        ("not", "a note was noted", [], "function words are not inflected"),
        ("judicial review", "a review, not judicial", [], "the words apart"),
    ],
)
def test_a_term_is_found(term, text, expected, reason):
    assert found(Protection([term], builtin=False), text) == expected, reason


@pytest.mark.parametrize(
    "stretch",
    [
        "s. 72(1)", "section 72(1)(a)", "ss 3 and 4", "O 14 r 12", "art. L. 2314-1", "Schedule A",
        "38 U.S.C. § 1110", "§ 3.303", "[2013] SGCA 40", "[1949] 1 All ER 893", "347 U.S. 483",
        "(2001) 3 SLR(R) 12", "123 F. Supp. 2d 456", "Alder Ltd. v. Birch Inc", "R v Smith",
        "Re Alder", "Bank of Erewhon v Birch", "Sale of Goods Act 1979", "Rules of Court",
        "$1,250.50", "S$1.5 million", "USD 500", "£200", "500 €", "70%", "five thousand dollars",
        "ten per cent", "never", "didn’t", "embezzled", "res judicata",
        "three years", "Thirty days", "six (6) months", "30 working days", "ten Business Days",
        "twenty-one", "two and a half years", "a year and a day", "half an hour", "two thirds",
        "5 kilograms", "eighteen-month", "First National Bank v Day", "trois ans", "quinze jours",
        "trente et un jours", "un mois", "dix pour cent", "deux millions d’euros", "8 jours francs",
    ],
)  # fmt: skip
def test_protected_by_default(stretch):
    assert found(Protection(), f"They saw {stretch} there") == [stretch]


@pytest.mark.parametrize(
    "text",
    ["", " ", "...", "That day an owner, in a business order to part, they act. Then I left."],
)
def test_ordinary_text_is_free(text):
    assert found(Protection(), text) == []


def test_a_colour_code_is_no_number_and_no_stop():
    text = "They saw \x1b[1;32mSale of\x1b[0;1m Goods Act\x1b[0m there"
    assert found(Protection(), text) == ["Sale of\x1b[0;1m Goods Act"]
    assert Protection().count(text) == {"sale of goods act": 1}


def test_french_texts_get_french_terms():
    text = "La cour ne pense pas que les licenciements de la société sont faux"
    assert found(Protection(), text) == ["cour", "ne", "pas", "licenciements"]


def test_words_that_are_numbers_or_units_in_french_only():
    text = "Elle a vécu un an dans la maison avec les seize chats de la voisine"
    assert found(Protection(), text) == ["un an", "seize"]
    assert found(Protection(), "In 2019 an owner came to seize the cats") == ["2019"]


@pytest.mark.parametrize(
    "note", [" # the quiet one", "\t#quiet", "#new", ": a door", " - a door", " = door", " [door]"]
)
def test_a_note_after_a_term(tmp_path, note):
    (tmp_path / "terms.txt").write_text(f"blue gate{note}\nexhibit #3\n")
    protection = Protection(read_terms(tmp_path / "terms.txt"), builtin=False)
    text = "The quiet one saw the blue gate in exhibit #3."
    assert found(protection, text) == ["blue gate", "exhibit #3"]


def test_overlapping_terms_make_one_stretch():
    protection = Protection(["gross breach", "breach of duty"], builtin=False)
    assert found(protection, "a gross breach of duty") == ["gross breach of duty"]


def test_every_builtin_term_finds_itself():
    terms = builtin_terms()
    assert len(terms) > 400
    assert [term for term in terms if found(Protection(), term) != [term]] == []


def test_unprotected_protects_nothing():
    assert found(UNPROTECTED, "Theft under s. 72(1) is not fraud.") == []


def test_audit_tells_currencies_apart():
    assert Protection().audit("$5 then £5", "$5 then") == {"terms": 2, "kept": 1, "added": 0}


def test_a_string_is_one_term_and_order_is_no_part_of_a_protection():
    assert Protection("break clause").terms == ("break clause",)
    assert pickle.dumps(Protection(["a b", "c"])) == pickle.dumps(Protection(["c", "a b"]))


def test_a_term_needs_a_word():
    with pytest.raises(InputError, match="no letter or digit"):
        Protection(["--"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.text(st.characters(max_codepoint=0x2E7F, exclude_characters="\xad")) | st.text("a 盗ﬁ📎"))
def test_the_fast_tokeniser_agrees_with_the_shared_one(text):
    tokens, expected = tokenize(text), list(word_pattern().finditer(text))
    assert list(zip(tokens.starts, tokens.ends, strict=True)) == [word.span() for word in expected]
    assert tokens.words == [fold(word[0]) for word in expected]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_terms_file_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "terms.txt"
    lines = (
        "# mine\r\n\r\n  référé \r\n2. break clause\r\n- lien; pledge\r\n72(1)\r\n$1,250\r\n---\r\n"
    )
    path.write_bytes(lines.encode(encoding))
    text = unicodedata.normalize("NFD", "référé or break clause or pledge or 72(1) or 1 or $1,250")
    stretches = found(Protection(read_terms(path), builtin=False), text)
    assert [fold(term) for term in stretches] == [
        "référé",
        "break clause",
        "pledge",
        "72(1)",
        "$1,250",
    ]


def test_a_terms_file_without_terms_is_refused(tmp_path):
    (tmp_path / "terms.txt").write_text("# none yet\n")
    with pytest.raises(InputError, match=r"terms\.txt: holds 0 terms"):
        read_terms(tmp_path / "terms.txt")


def test_mining_finds_what_marks_a_label_and_not_what_all_share():
    texts = [f"The parties met. {topic} {n}." for topic in ("Rent arrears", "Knife") for n in "abc"]
    mined = mine_terms(texts, [["lease"]] * 3 + [["crime"]] * 3)
    assert mined.groupby("label")["term"].agg(list).to_dict() == {
        "crime": ["knife"],
        "lease": ["arrears", "rent", "rent arrears"],
    }
