import pytest

from reprolib.errors import InputError
from reprolib.text import check_language, other_language


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Streitig ist, ob die Gemeinde die Gebühr erheben durfte.", "German"),
        ("Se desestima el recurso de la parte actora, con las costas del juicio.", "Spanish"),
        ("La Corte ritiene che il ricorso della società è privo di fondamento.", "Italian"),
        ("Het hof is van oordeel dat het beroep niet kan slagen.", "Dutch"),
        ("O tribunal não conhece do recurso, com custas para os autores da ação.", "Portuguese"),
        ("Η αίτηση απορρίπτεται.", "Greek"),
        ("ترفض المحكمة الطعن", "Arabic"),
        ("驳回上诉。", "Chinese or Japanese"),
        ("Affirmed.", None),
        ("Pourvoi rejeté.", None),
        ("Banco del Sur y Los Andes v. Van der Berg: appeal dismissed.", None),
        ("The appeal is dismissed. Le pourvoi est rejeté.", None),
        ("Le recours est rejeté et il est mal fondé. Het beroep wordt niet aanvaard.", None),
        ("", None),
    ],
)
def test_other_languages_are_named(text, language):
    assert other_language(text) == language


def test_the_refusal_names_the_source_and_the_language():
    with pytest.raises(InputError, match=r"a\.txt: the text is in German"):
        check_language("Die Klage ist nicht begründet und wird abgewiesen.", "a.txt")
