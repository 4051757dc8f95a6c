"""Print the versions in ``environment.yml`` as constraints for pip, or why pip cannot get them.

This runs before anything is installed, and must run on a Python that is too old for the rest.
"""

import platform
import sys
import sysconfig
from pathlib import Path

PIP_NAMES = {"pytorch-cpu": "torch", "matplotlib-base": "matplotlib"}
OTHER_PYTHON = (
    "Install micromamba or conda, which bring their own, or name one: make PYTHON=python3.13"
)
COMMANDS_ALONE = "`pip install .` still gives the commands that need no PyTorch."
CUDA = (
    "On Linux, pip's PyTorch comes with about 3 GB of CUDA libraries, which the study never uses. "
    "To be spared them, stop now, and either install micromamba or conda, or set "
    "PIP_EXTRA_INDEX_URL to the index of CPU builds that PyTorch's installation page gives."
)


def obstacle():
    """Why the pins have no wheels for this Python and system, and what to do; or else nothing."""
    system, machine = platform.system(), platform.machine()
    if system == "Darwin" and machine != "arm64":
        return (
            "The study's PyTorch has no build for Intel Macs. On Apple silicon, use a Python made "
            f"for it. On Intel, use Linux in a container; {COMMANDS_ALONE}"
        )
    if system == "Darwin" and _is_before(platform.mac_ver()[0], 14):
        return f"The study's PyTorch needs macOS 14 or later. {COMMANDS_ALONE}"
    if system == "Windows" and sysconfig.get_platform() != "win-amd64":
        return "On Windows, the study's libraries are built only for x86-64. Use a Python for that."
    if system not in ("Darwin", "Windows"):
        library, version = platform.libc_ver()
        if machine not in ("x86_64", "aarch64") or library != "glibc" or _is_before(version, 2, 28):
            return (
                "The study's PyTorch needs macOS, Windows, or Linux on x86-64 or 64-bit Arm with "
                "glibc 2.28 or later. Use such a Linux in a container."
            )
    python = platform.python_version()
    if _is_before(python, 3, 11):
        return f"The study needs Python 3.11 to 3.13, and this is {python}. {OTHER_PYTHON}"
    if not _is_before(python, 3, 14):
        return (
            f"The study needs Python 3.11 to 3.13: gensim has no wheel for {python}. {OTHER_PYTHON}"
        )
    return None


def _is_before(version, *limit):
    return tuple(map(int, version.split(".")[:2])) < limit


def pins():
    """Each pinned library's version, by the name that pip knows."""
    lines = (Path(__file__).parent.parent / "environment.yml").read_text("utf-8").splitlines()
    pinned = (line.strip(" -").split("==") for line in lines if "==" in line)
    return {PIP_NAMES.get(name, name): version for name, version in pinned if name != "python"}


if __name__ == "__main__":
    if cause := obstacle():
        sys.exit(cause)
    if platform.system() == "Linux":
        print(CUDA, file=sys.stderr)
    for name, version in pins().items():
        print(f"{name}=={version}")
