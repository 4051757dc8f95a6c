"""Fetching a source of several files, from git's own server on loopback."""

import os
import random
import re
import signal
import subprocess
import tarfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from reprolib.corpora import SOURCES, fetch, git, upstream
from reprolib.corpora.fetching import announce_downloads
from reprolib.errors import InputError, UnavailableError

pytestmark = pytest.mark.skipif(bool(git.lack()), reason="needs git")
LARGE = random.Random(0).randbytes(500_000)
UNWANTED = {
    "data/large.bin": LARGE,
    "data/link.txt": "large.bin",
    ".gitattributes": b"* text eol=crlf ident export-subst filter=lfs\nB.txt export-ignore\n",
    'aux/what?: "a".': b"illegal on Windows",
    "README": b"one name",
    "readme": b"on macOS",
}


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.fixture
def tree(files, github, monkeypatch):
    """The files of the source ``tree``, which only git can now get."""
    earlier = {"data/B.txt": LARGE[::-1]}
    monkeypatch.setitem(
        SOURCES, "tree", github.commit(SOURCES["tree"], earlier, files["tree"] | UNWANTED)
    )
    return files["tree"]


def test_only_the_pinned_files_are_sent_in_a_few_requests(tree, github, capsys):
    assert held(fetch("tree")) == tree
    assert github.downloads == []
    assert len(github.to_git) <= 7
    assert sum(size for _, size in github.to_git) < len(LARGE) / 50
    printed = capsys.readouterr()
    assert printed.out == "" and "tree:" in printed.err


@pytest.mark.parametrize("name", ["annocaselaw", "many-courts"])
def test_hundreds_of_real_files_take_no_more_requests(name, shared, github, monkeypatch):
    with tarfile.open(shared / "data" / f"{name}.tar.xz") as tar:
        published = {member.name: tar.extractfile(member).read() for member in tar}
    monkeypatch.setitem(SOURCES, name, github.commit(SOURCES[name], published | UNWANTED))
    assert len(held(fetch(name))) == len(published)
    assert len(github.to_git) <= 7 and github.downloads == []


def test_the_listed_names_are_legal_and_distinct_on_every_system():
    paths = [path for source in SOURCES.values() for path in source.listed]
    assert len({path.casefold() for path in paths}) == len(paths)
    assert not [path for path in paths if re.search(r'[<>:"\\|?*]|[. ](/|$)', path)]


def test_a_users_settings_and_repository_play_no_part(tree, tmp_path, monkeypatch):
    (settings := tmp_path / "gitconfig").write_text(f"""
        [core]
        autocrlf = true
        [filter "lfs"]
        smudge = false
        required = true
        [protocol]
        version = 0
        [safe]
        bareRepository = explicit
        [url "{tmp_path.as_posix()}/elsewhere/"]
        insteadOf = {os.environ["REPROLIB_UPSTREAM"]}
    """)
    subprocess.run(["git", "init", "-q", own := tmp_path / "own"], check=True)
    before = held(own)
    monkeypatch.chdir(own)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_DIR", str(own / ".git"))
    monkeypatch.setenv("GIT_WORK_TREE", str(own))
    monkeypatch.setenv("GIT_OBJECT_DIRECTORY", str(own / ".git/objects"))
    monkeypatch.setenv("GIT_DEFAULT_HASH", "sha256")
    monkeypatch.setenv("REPROLIB_CACHE", "../a {cache} é")
    assert held(fetch("tree")) == tree
    assert held(own) == before


def test_a_proxy_is_used(tree, monkeypatch):
    monkeypatch.setenv("http_proxy", os.environ["REPROLIB_UPSTREAM"])
    monkeypatch.setenv("REPROLIB_UPSTREAM", "http://127.0.0.1:9")
    for name in "no_proxy", "NO_PROXY":
        monkeypatch.delenv(name, raising=False)
    assert held(fetch("tree")) == tree


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
def test_nobody_is_asked_for_a_password(tree, github, tmp_path, monkeypatch):
    (ask := tmp_path / "ask").write_text(f"#!/bin/sh\ntouch '{tmp_path}/asked'\n")
    ask.chmod(0o755)
    (tmp_path / "gitconfig").write_text(f"[credential]\nhelper = {ask}\n[core]\naskPass = {ask}")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_ASKPASS", str(ask))
    monkeypatch.setenv("SSH_ASKPASS", str(ask))
    github.status = 401
    with pytest.raises(UnavailableError, match="cannot get tree"):
        fetch("tree")
    assert not (tmp_path / "asked").exists()


def test_a_fetch_that_breaks_off_is_tried_again(tree, github):
    github.breaks = 2
    assert held(fetch("tree")) == tree
    assert github.breaks < 0 and github.downloads == []


def test_a_fetch_that_stalls_is_given_up(tree, github, cache, monkeypatch):
    monkeypatch.setattr(upstream, "STALL_SECONDS", 2)
    github.breaks, github.pause = 1, 60
    with pytest.raises(UnavailableError, match="stopped sending"):
        fetch("tree")
    assert held(cache) == {} and github.downloads == []


@pytest.mark.skipif(os.name != "posix", reason="sends a signal")
def test_ctrl_c_leaves_nothing(tree, github, cache):
    github.breaks, github.pause = 1, 60

    def interrupt():
        while github.breaks:
            time.sleep(0.01)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Thread(target=interrupt, daemon=True).start()
    with pytest.raises(KeyboardInterrupt):
        fetch("tree")
    signal.signal(signal.SIGINT, before)
    assert held(cache) == {}
    assert held(fetch("tree")) == tree


def test_runs_at_once_share_one_fetch(tree, github):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda name: held(fetch(name)), ["tree"] * 4)) == [tree] * 4
    assert len(github.to_git) <= 7


def test_a_server_that_cannot_leave_files_out_is_not_fetched_from(tree, github, capsys):
    github.git(SOURCES["tree"], "config", "uploadpack.allowFilter", "false")
    github.publish(SOURCES["tree"], tree)
    assert held(fetch("tree")) == tree
    assert [method for method, _ in github.to_git] == ["GET"]
    assert "tree comes as its whole repository" in capsys.readouterr().err


@pytest.mark.parametrize("other", [{"data/B.txt": b"Allowed.\n"}, {"data/more.txt": b"ignored"}])
def test_the_archive_serves_where_git_has_other_bytes(other, files, github, cache, monkeypatch):
    monkeypatch.setitem(SOURCES, "tree", github.commit(SOURCES["tree"], files["tree"] | other))
    github.publish(SOURCES["tree"], files["tree"] | other)
    with pytest.raises(InputError, match="wrong digest"):
        fetch("tree")
    assert held(cache) == {}
    github.publish(SOURCES["tree"], files["tree"])
    assert held(fetch("tree")) == files["tree"]


@pytest.mark.skipif(os.name != "posix", reason="needs a shell script")
@pytest.mark.parametrize("script", ["", "echo git version 2.25.1", "exit 1"])
def test_without_a_recent_git_the_user_is_told_first(
    script, tree, github, tmp_path, monkeypatch, capsys
):
    github.publish(SOURCES["tree"], tree)
    if script:
        (tmp_path / "git").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "git").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(git, "lack", git.lack.__wrapped__)
    announce_downloads(["single"])
    assert "git" not in capsys.readouterr().err
    announce_downloads(["tree"])
    assert "far more, since git 2.31 or later is not installed" in capsys.readouterr().err
    assert held(fetch("tree")) == tree
    assert github.to_git == []
