"""Print the versions in ``environment.yml`` as a constraints file for pip."""

from pathlib import Path

PIP_NAMES = {"pytorch-cpu": "torch", "matplotlib-base": "matplotlib"}

for line in (Path(__file__).parent.parent / "environment.yml").read_text().splitlines():
    name, _, version = line.strip(" -").partition("==")
    if version and name != "python":
        print(f"{PIP_NAMES.get(name, name)}=={version}")
