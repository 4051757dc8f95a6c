import json
import os
import subprocess
import sys
import time

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook
from playwright.sync_api import expect

PATIENCE = 90  # seconds, for a machine that is busy with other tests
SLIDER = """
from pathlib import Path

import matplotlib.pyplot as plt

from reprolib.study import plots


def draw(skill=5):
    figure, ax = plt.subplots(figsize=(2, 1))
    ax.set_title(f"Skill is {skill}")
    plots.save_and_show(figure, Path("skill.png"), stamp=False)


plots.control(draw, skill=(0, 10, 1))
"""
OFFLINE = [
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
]


@pytest.fixture
def lab(browser, tmp_path):
    """The address of a notebook with a slider, in a JupyterLab of its own on loopback."""
    cell = new_code_cell(SLIDER, metadata={"jupyter": {"source_hidden": True}})
    kernel = {"name": "python3", "display_name": "Python 3"}
    notebook = new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    nbformat.write(notebook, tmp_path / "slider.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    environment = os.environ | dict.fromkeys(folders, str(tmp_path / "jupyter"))
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0", *OFFLINE]
    command = [sys.executable, "-m", "jupyterlab", *options]
    with subprocess.Popen(command, cwd=tmp_path, env=environment) as server:
        try:
            # Jupyter writes this page once the file with its address is complete.
            started = tmp_path / f"jupyter/jpserver-{server.pid}-open.html"
            deadline = time.monotonic() + PATIENCE
            while not started.exists():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.1)
            address = json.loads(started.with_name(f"jpserver-{server.pid}.json").read_bytes())
            yield f"{address['url']}lab/tree/slider.ipynb?token={address['token']}"
        finally:
            server.terminate()


def test_a_slider_in_a_folded_cell_redraws_its_figure(lab, page):
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(lab)
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    expect(page.get_by_text("plots.control")).to_be_hidden()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.get_by_text("Run All Cells", exact=True).click()
    page.get_by_alt_text("Skill is 5").wait_for()
    page.get_by_role("slider").press("ArrowRight")
    page.get_by_alt_text("Skill is 6").wait_for()
    expect(page.get_by_alt_text("Skill is 5")).to_have_count(0)
