# Every target builds .venv/ first, when it is missing or its versions have changed.
# Make splits names at spaces, so every path here is relative to the clone.
READY := .venv/.ready
# CONDA= (empty) chooses venv and pip even where conda is installed, and PYTHON=... their Python.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(if $(shell command -v $(tool)),$(tool))))
# On Windows, venv keeps its Python in Scripts/, and conda at the top.
RUN = $(shell ls .venv/bin/python .venv/Scripts/python.exe .venv/python.exe 2>/dev/null | head -1)
SEPARATOR := $(if $(findstring ;,$(PATH)),;,:)

REPROLIB_MIRROR ?= $(abspath $(wildcard ../shared/data))
export REPROLIB_MIRROR
export PATH := $(CURDIR)/.venv/bin$(SEPARATOR)$(CURDIR)/.venv/Scripts$(SEPARATOR)$(PATH)

.PHONY: help environment reproduce verify test test-install lint lab bench site course models
.DEFAULT_GOAL := help

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile

environment: $(READY) ## Build .venv/, and nothing else

reproduce: $(READY) ## Run the notebooks and make figures/ again (ARGS="02 --data sample")
	$(RUN) -m reprolib reproduce $(ARGS)

verify: $(READY) ## Run the study into build/ and compare it with figures/ (ARGS=--cold)
	$(RUN) -m reprolib verify $(ARGS)

test: $(READY) ## Run the tests, and every notebook on the sample; needs no corpus
	$(RUN) -m pytest -q -n auto --dist loadscope --nbval-lax --nbval-current-env $(ARGS)

test-install: $(READY) ## Install from a wheel and from git into new environments, and use them
	$(RUN) -m pytest -q -m install tests/test_install.py

lint: $(READY) ## Check style, types and the direction of imports
	$(RUN) -m ruff check .
	$(RUN) -m ruff format --check .
	$(RUN) -m mypy
	env lint-imports

lab: $(READY) ## Open a working copy of the notebooks, in build/lab, in JupyterLab
	$(RUN) tools/working_copy.py build/lab
	$(RUN) -m jupyterlab --ServerApp.root_dir=build/lab \
		--LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb $(ARGS)

bench: $(READY) ## Time the package beside its peers, into benchmarks/results.csv
	$(RUN) -m benchmarks $(ARGS)

site: $(READY) ## Build the study as a website in build/site
	NO_MKDOCS_2_WARNING=1 $(RUN) -m mkdocs build

models: $(READY) ## Train the models that ship in the package again
	$(RUN) -m reprolib train $(ARGS)

course: $(READY) ## Write the students' and the instructor's notebooks to build/course
	$(RUN) -m reprolib course build/course

$(READY): environment.yml pyproject.toml
	@CONDA="$(CONDA)" PYTHON="$(PYTHON)" sh tools/environment.sh
	@touch $@
