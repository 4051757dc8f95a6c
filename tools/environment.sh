#!/bin/sh
# Build .venv/ for the Makefile: with $CONDA, or else with the venv and pip of $PYTHON.
set -eu

with_conda() {
  "$CONDA" env create --yes --quiet --prefix ./.venv --file environment.yml
}

with_pip() {
  "$PYTHON" -m venv .venv
  printf '%s\n' "$pins" > .venv/pins.txt
  own=.venv/bin/python
  [ -e $own ] || own=.venv/Scripts/python.exe
  $own -m pip install --quiet --constraint .venv/pins.txt --editable ".[study,dask,dev]"
}

# Python 3.11 reads the clone's path in the locale's encoding, where an accent can be fatal.
# Other paths stay absolute, which also works through a symbolic link to .venv/.
link_relatively() {
  for link in .venv/lib/python3*/site-packages/*reprolib.pth .venv/Lib/site-packages/*reprolib.pth; do
    if LC_ALL=C grep -qs '[^ -~]' "$link"; then dirname "$link" | sed 's|[^/][^/]*|..|g' > "$link"; fi
  done
}

find_python() {
  for name in python3.11 python3.12 python3.13 python3 python; do
    if "$name" -c "" 2>/dev/null; then echo "$name" && return; fi
  done
  echo "There is neither conda nor Python here. Install micromamba, or Python 3.11 to 3.13." >&2
  return 1
}

restore() {
  rm -rf .venv
  if [ -e .venv.earlier ]; then mv .venv.earlier .venv; fi
  echo "The environment could not be built, so .venv/ is as it was. $advice" >&2
}

if [ -n "$CONDA" ]; then
  build=with_conda
  advice="If conda lacks a package for this system, try pip: make CONDA="
else
  [ -n "$PYTHON" ] || PYTHON=$(find_python)
  pins=$("$PYTHON" tools/pins.py) # stops where they have no wheels
  build=with_pip
  advice="The cause is above."
fi

# An environment cannot be moved, so the new one is built in place while the earlier one waits.
if [ -e .venv ]; then rm -rf .venv.earlier && mv .venv .venv.earlier; fi
trap restore EXIT
trap "exit 1" HUP INT TERM
echo "Building .venv/ with ${CONDA:-$PYTHON}. It takes a few minutes, and 3 GB of disk or more." >&2
$build
link_relatively
trap - EXIT
rm -rf .venv.earlier
