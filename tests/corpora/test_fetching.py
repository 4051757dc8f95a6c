import json
import os
import shutil
import socket
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from huggingface_hub import constants
from typer.testing import CliRunner

from reprolib import downloads, pretrained
from reprolib.cli import app
from reprolib.corpora import SOURCES, fetch, upstream
from reprolib.corpora.fetching import announce_downloads
from reprolib.errors import InputError, UnavailableError

both = pytest.mark.parametrize("name", ["tree", "single"])


def held(folder):
    paths = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def data(*arguments):
    return CliRunner().invoke(app, ["data", *map(str, arguments)], catch_exceptions=False)


@both
def test_upstream_gives_the_wanted_files_once(name, files, github, capsys):
    assert held(fetch(name)) == files[name]
    assert held(fetch(name)) == files[name]
    assert len(github.downloads) == 1
    printed = capsys.readouterr()
    assert printed.out == ""
    assert name in printed.err


def test_githubs_addresses(monkeypatch):
    monkeypatch.delenv("REPROLIB_UPSTREAM")
    bva, cmv = SOURCES["bva"], SOURCES["cmv"]
    raw = f"https://raw.githubusercontent.com/{bva.github}/{bva.commit}/a%20b.json"
    assert upstream.file_url(bva, "a b.json") == raw
    assert (
        upstream.archive_url(cmv) == f"https://github.com/{cmv.github}/archive/{cmv.commit}.tar.gz"
    )


@both
def test_a_wrong_digest_is_an_error_and_is_not_kept(name, files, github, cache):
    github.publish(SOURCES[name], {path: data.upper() for path, data in files[name].items()})
    with pytest.raises(InputError, match=f"{name} from 127.0.0.1.*wrong digest"):
        fetch(name)
    assert held(cache) == {}


@both
def test_a_download_that_breaks_off_is_tried_again(name, files, github):
    github.breaks = 2
    assert held(fetch(name)) == files[name]


@both
def test_a_download_that_always_breaks_off_is_not_kept(name, files, github, cache):
    github.breaks = 3
    with pytest.raises(UnavailableError, match="broke off"):
        fetch(name)
    assert held(cache) == {}
    assert held(fetch(name)) == files[name]


@pytest.mark.parametrize(
    "spoil",
    [lambda page: page[:60], lambda page: b"", lambda page: b"<html>Please log in</html>"],
    ids=["cut short", "empty", "a login page"],
)
def test_a_damaged_archive_is_an_error(spoil, files, github, cache):
    github.pages = {path: spoil(page) for path, page in github.pages.items()}
    with pytest.raises(InputError, match="damaged"):
        fetch("tree")
    assert held(cache) == {}


def test_a_download_that_stalls_is_given_up(files, github, cache, monkeypatch):
    monkeypatch.setattr(upstream, "STALL_SECONDS", 0.2)
    github.breaks, github.pause = 1, 5
    with pytest.raises(UnavailableError, match="stopped sending"):
        fetch("tree")
    assert held(cache) == {}


def test_a_missing_repository_is_unavailable_and_spares_the_others(files, github):
    del github.pages["/someone/tree/archive/c0ffee.tar.gz"]
    with pytest.raises(UnavailableError, match=r"cannot get tree: .* HTTP 404"):
        fetch("tree")
    assert held(fetch("single")) == files["single"]


@pytest.mark.parametrize("damage", [lambda path: path.write_text("edited"), os.remove])
def test_a_damaged_cached_copy_is_fetched_again(damage, files):
    damage(fetch("tree") / "data" / "B.txt")
    assert held(fetch("tree")) == files["tree"]


def test_what_a_killed_run_left_is_cleared(files, cache):
    folder = fetch("tree")
    left = folder.with_name(f".{folder.name}.partial") / "files"
    left.parent.mkdir()
    folder.rename(left)
    (left / "data" / "half.txt").write_text("Allo")
    assert held(fetch("tree")) == files["tree"]
    assert not left.parent.exists()


def test_runs_at_once_share_one_download(files, github):
    with ThreadPoolExecutor(6) as pool:
        seen = list(pool.map(lambda name: held(fetch(name)), ["tree"] * 6))
    assert seen == [files["tree"]] * 6
    assert len(github.downloads) == 1


@pytest.mark.parametrize("path", ["data/../../../out.txt", r"data/..\..\..\out.txt"])
def test_an_archive_writes_nothing_outside_its_folder(path, files, github, tmp_path):
    github.publish(SOURCES["tree"], {path: b"x"})
    with pytest.raises(InputError, match="outside"):
        fetch("tree")
    assert held(tmp_path) == {}


def test_links_in_an_archive_are_not_followed(files, github, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    links = {"data/a": str(outside), "data/link.txt": str(outside / "target.txt")}
    github.publish(SOURCES["tree"], links | files["tree"])
    assert held(fetch("tree")) == files["tree"]
    assert held(outside) == {}


def test_an_archive_larger_than_its_pin_is_refused(files, github):
    github.publish(SOURCES["tree"], {"data/large.txt": bytes(100_000)})
    with pytest.raises(InputError, match="more than the pinned"):
        fetch("tree")


def test_a_silent_host_is_waited_for_once(cache, monkeypatch):
    monkeypatch.setattr(downloads, "ANSWER_SECONDS", 0.6)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        host = f"127.0.0.1:{silent.getsockname()[1]}"
        monkeypatch.setenv("REPROLIB_UPSTREAM", f"http://name:secret@{host}")
        for name in SOURCES:
            with pytest.raises(UnavailableError, match=f"get {name}: {host} does not answer"):
                fetch(name)
        assert_one_connection(silent)


def assert_one_connection(listener):
    listener.settimeout(5)
    listener.accept()[0].close()
    listener.setblocking(False)
    with pytest.raises(BlockingIOError):
        listener.accept()


def test_an_upstream_without_a_scheme_is_named(cache, monkeypatch):
    monkeypatch.setenv("REPROLIB_UPSTREAM", "127.0.0.1:9")
    with pytest.raises(InputError, match="REPROLIB_UPSTREAM must start with http"):
        fetch("bva")


def test_a_written_mirror_serves_a_class_offline(files, github, cache, tmp_path, monkeypatch):
    data("mirror", tmp_path / "stick", "tree", "single")
    assert sorted(held(tmp_path / "stick")) == ["single.tar.xz", "tree.tar.xz"]
    shutil.rmtree(cache)
    github.pages.clear()
    monkeypatch.setenv("REPROLIB_MIRROR", str(tmp_path / "stick"))
    assert {name: held(fetch(name)) for name in files} == files


def test_a_source_that_the_mirror_lacks_comes_from_upstream(files, tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_MIRROR", str(tmp_path))
    assert held(fetch("tree")) == files["tree"]


def test_a_wrong_mirror_is_named(files, github, tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_MIRROR", str(tmp_path))
    (tmp_path / "tree.tar.xz").write_bytes(github.pack({"data/B.txt": b"Refused."}, "w:xz"))
    with pytest.raises(InputError, match=r"tree\.tar\.xz: wrong digest"):
        fetch("tree")


def test_a_mirrored_model_is_plain_files_that_are_found_again(files, tmp_path, monkeypatch):
    name, stick = "someone/encoder", tmp_path / "stick"
    (tmp_path / "blob").write_bytes(b"weights")
    (snapshot := pretrained.mirrored(name, tmp_path)).mkdir(parents=True)
    (snapshot / "model.safetensors").symlink_to(tmp_path / "blob")
    monkeypatch.setenv("REPROLIB_MIRROR", str(tmp_path))
    data("mirror", stick, "single", "--model", name)
    (tmp_path / "blob").unlink()
    monkeypatch.setenv("REPROLIB_MIRROR", str(stick))
    assert held(pretrained.model_path(name)) == {"model.safetensors": b"weights"}


def test_a_mirror_in_the_home_folder_serves_corpora_and_models(
    files, github, hub, cache, tmp_path, monkeypatch
):
    data("mirror", tmp_path / "stick", "tree")
    (model := pretrained.mirrored("someone/encoder", tmp_path / "stick")).mkdir(parents=True)
    shutil.rmtree(cache)
    github.pages.clear()
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("REPROLIB_MIRROR", "~/stick")
    assert held(fetch("tree")) == files["tree"]
    assert pretrained.model_path("someone/encoder") == model


def test_the_command_gets_what_it_can_and_then_fails(files, github):
    with pytest.raises(UnavailableError, match=r"cannot get bva.*also failed: kpa"):
        data("fetch", "bva", "tree", "kpa")
    listed = json.loads(data("list", "--json").stdout)["sources"]
    assert [row["name"] for row in listed if row["location"] == "cache"] == ["tree"]


def test_an_unknown_name_stops_the_command_before_any_download(files, github):
    with pytest.raises(InputError, match="no source 'trea'; choose from bva"):
        data("fetch", "tree", "trea")
    assert github.downloads == []


@pytest.mark.parametrize("name", ["bva", "cassation", "cmv", "glossaries", "in-ext", "uksc-labels"])
def test_real_sources_arrive_from_upstream(name, shared, github):
    with tarfile.open(shared / "data" / f"{name}.tar.xz") as tar:
        published = {member.name: tar.extractfile(member).read() for member in tar}
    github.publish(SOURCES[name], published | {"README.md": b"not wanted"})
    assert held(fetch(name)) == published


def test_a_listed_source_never_asks_for_its_whole_repository(github, tmp_path, monkeypatch):
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path))
    source = SOURCES["many-courts"]
    github.pages = {f"/{source.github}/{source.commit}/{path}": b"{}" for path in source.listed}
    with pytest.raises(InputError, match="wrong digest"):
        fetch("many-courts")
    assert sorted(github.downloads) == sorted(github.pages)


def test_what_will_be_downloaded_is_said_first_and_only_once(files, tmp_path, monkeypatch):
    tree = replace(SOURCES["tree"], download=1_200_000, size=5_000_000)
    monkeypatch.setitem(SOURCES, "tree", tree)
    assert data("fetch", "tree", "single").stderr.splitlines()[:3] == [
        "To download: about 1.2 MB, which will take 5.0 MB on disk",
        "     1.2 MB  tree",
        "     0.0 MB  single",
    ]
    assert data("mirror", tmp_path / "stick", "tree", "single").stderr == ""
    monkeypatch.setenv("REPROLIB_CACHE", str(tmp_path / "another"))
    monkeypatch.setenv("REPROLIB_MIRROR", str(tmp_path / "stick"))
    assert "download" not in data("fetch", "tree", "single").stderr


def test_every_pin_has_its_size():
    assert all(source.file or 0 < source.download < source.size for source in SOURCES.values())
    assert pretrained.SIZES.keys() == pretrained.REVISIONS.keys()


@pytest.fixture
def hub(github, tmp_path, monkeypatch):
    """The hub's client, with an empty cache and a host on loopback."""
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "ENDPOINT", os.environ["REPROLIB_UPSTREAM"])


def test_a_model_is_announced_until_it_is_here(hub, tmp_path, monkeypatch, capsys):
    name = "distilbert/distilgpt2"

    def snapshot_download(name, revision, **_):
        folder = tmp_path / "hub/models--distilbert--distilgpt2/snapshots" / revision
        folder.mkdir(parents=True)
        (folder / "model.safetensors").touch()
        return folder

    monkeypatch.setattr("huggingface_hub.snapshot_download", snapshot_download)
    for _ in range(2):
        announce_downloads([], [name, name])
        pretrained.model_path(name)
    assert capsys.readouterr().err.splitlines() == [
        "To download: about 355.7 MB, which will take 355.7 MB on disk",
        f"   355.7 MB  {name}",
        f"Downloading the model {name} (355.7 MB), once",
    ]


def test_a_silent_hub_is_waited_for_once(hub, monkeypatch):
    monkeypatch.setattr(downloads, "ANSWER_SECONDS", 0.6)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{silent.getsockname()[1]}")
        for name in pretrained.REVISIONS:
            with pytest.raises(UnavailableError, match=f"{name} could not be downloaded"):
                pretrained.model_path(name)
        assert_one_connection(silent)
