# Every target builds .venv/ first, when it is missing or its versions have changed.
VENV := .venv
BIN := $(abspath $(VENV))/bin
READY := $(VENV)/.ready
PYTHON ?= python3
# CONDA= (empty) chooses venv and pip even where conda is installed.
CONDA ?= $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool) 2>/dev/null)))

REPROLIB_MIRROR ?= $(abspath $(wildcard ../shared/data))
export REPROLIB_MIRROR
export PATH := $(BIN):$(PATH)

.PHONY: help reproduce verify test test-install lint lab bench site course models
.DEFAULT_GOAL := help

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-13s %s\n", $$1, $$2}' Makefile

reproduce: $(READY) ## Run the notebooks and make figures/ again (ARGS="02 --data sample")
	"$(BIN)/reprolib" reproduce $(ARGS)

verify: $(READY) ## Run the study into build/ and compare it with figures/ (ARGS=--cold)
	"$(BIN)/reprolib" verify $(ARGS)

test: $(READY) ## Run the tests, and every notebook on the sample; needs no corpus
	"$(BIN)/pytest" -q -n auto --dist loadscope --nbval-lax --nbval-current-env $(ARGS)

test-install: $(READY) ## Install from a wheel and from git into new environments, and use them
	"$(BIN)/pytest" -q -m install tests/test_install.py

lint: $(READY) ## Check style, types and the direction of imports
	"$(BIN)/ruff" check .
	"$(BIN)/ruff" format --check .
	"$(BIN)/mypy"
	"$(BIN)/lint-imports"

lab: $(READY) ## Open a working copy of the notebooks, in build/lab, in JupyterLab
	"$(BIN)/python" tools/working_copy.py build/lab
	"$(BIN)/jupyter" lab --ServerApp.root_dir=build/lab \
		--LabApp.default_url=/lab/tree/notebooks/00_overview.ipynb $(ARGS)

bench: $(READY) ## Time the package beside its peers, into benchmarks/results.csv
	"$(BIN)/python" -m benchmarks $(ARGS)

site: $(READY) ## Build the study as a website in build/site
	NO_MKDOCS_2_WARNING=1 "$(BIN)/mkdocs" build

models: $(READY) ## Train the models that ship in the package again
	"$(BIN)/reprolib" train $(ARGS)

course: $(READY) ## Write the students' and the instructor's notebooks to build/course
	"$(BIN)/reprolib" course build/course

$(READY): environment.yml pyproject.toml
	rm -rf "$(VENV)"
ifneq ($(CONDA),)
	"$(CONDA)" env create --yes --quiet --prefix "$(abspath $(VENV))" --file environment.yml
	"$(BIN)/python" -m pip install --quiet --no-deps --editable .
else
	$(PYTHON) -m venv "$(VENV)"
	"$(BIN)/python" tools/pins.py > "$(VENV)/pins.txt"
	"$(BIN)/python" -m pip install --quiet --constraint "$(VENV)/pins.txt" --editable ".[study,dask,dev]"
endif
	touch "$@"
