import re
import runpy
from pathlib import Path

TOOL = Path(__file__).parents[2] / "tools/working_copy.py"


def test_a_working_copy_keeps_work_follows_the_study_and_has_every_link(study):
    make_working_copy = runpy.run_path(TOOL)["make_working_copy"]
    lab = study / "build/lab"
    assert make_working_copy(study, lab) == []
    for path in (lab / "notebooks").iterdir():
        targets = re.findall(r"\]\((\.\./[^)#]+|\d\d_\w+\.ipynb)", path.read_text())
        assert [target for target in targets if not (path.parent / target).exists()] == [], path

    mine, other = "notebooks/02_agreement.ipynb", "figures/scoreboard.csv"
    (lab / mine).write_text("mine")
    (study / other).write_text("newer")
    assert make_working_copy(study, lab) == [mine]
    assert [(lab / name).read_text() for name in (mine, other)] == ["mine", "newer"]
    assert (study / mine).read_text() != "mine"
