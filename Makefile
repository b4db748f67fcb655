PYTHON ?= python3
VENV ?= .venv
SECONDS_EACH ?= 600
BIN := $(VENV)/bin
export NO_MKDOCS_2_WARNING := 1
# The tests start the program thousands of times, and each start would compile it again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-quick test-released test-histories test-shared test-hosts \
	test-generators test-windows test-helix test-vscode test-lowest bench fuzz node-tools vsix site clean

demo: $(VENV)/.installed
	$(BIN)/python examples/demo.py build/demo

# These take as long again as all the rest.
SLOW_TESTS := tests/test_fresh_install.py tests/released tests/gate tests/site/test_browser.py tests/site/test_live.py tests/cache/test_random_edits.py
GENERATOR_TESTS := tests/site/test_generators.py

test: $(VENV)/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(BIN)/pytest -n auto $(addprefix --ignore=,$(SLOW_TESTS) $(GENERATOR_TESTS) tests/shared_channel tests/hosts tests/windows tests/editors)

test-slow: $(VENV)/.installed
	$(BIN)/pytest -n auto $(SLOW_TESTS)

# What may differ between versions of Python: patterns, parsing and rules, and a few whole commands.
QUICK_TESTS := tests/test_patterns.py tests/test_dates.py tests/test_globs.py tests/test_limits.py tests/test_templates.py \
	tests/parse tests/rules tests/fuzz \
	$(foreach name,check-faulty memory coord-run hook-claude language-server,'tests/released/test_snapshots.py::test_results_are_as_recorded[$(name)]')

# For another Python: make test-quick PYTHON=/usr/bin/python3 VENV=.venv-debian
test-quick: $(VENV)/.installed-quick
	$(BIN)/pytest -q $(QUICK_TESTS)

test-released: $(VENV)/.installed
	$(BIN)/pytest tests/released

# Each history takes a second or two. For another stretch of seeds: make test-histories FIRST=2000 COUNT=500
test-histories: $(VENV)/.installed
	$(BIN)/python -m tests.gate.histories $(or $(FIRST),0) $(or $(COUNT),2000)

# Kills, empties and stalls real servers. It needs redis-server, valkey-server, faketime and openssl.
test-shared: $(VENV)/.installed
	$(BIN)/pytest tests/shared_channel

# Runs five real agent hosts, each in namespaces of its own. It needs Linux, Node and iproute2, and 1.7 GB in ~/.cache.
test-hosts: $(VENV)/.installed
	$(BIN)/python -m tests.hosts.packages
	$(BIN)/pytest tests/hosts

# Builds the site beside other MkDocs plugins, and in Zensical.
test-generators: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet --requirement tests/site/generators.txt
	$(BIN)/pytest -n auto $(GENERATOR_TESTS)

# Large programs from conda-forge, which micromamba fetches once for all checkouts.
TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/rally-lint-ci
FETCH := micromamba create --yes --quiet --channel conda-forge
# Runs a command with a network of loopback alone, and ends all that it started.
OFFLINE := unshare --user --map-root-user --net --pid --mount-proc --fork --kill-child \
	sh -c 'PATH="$$PATH:/usr/sbin:/sbin" ip link set lo up && "$$@"' --

# It needs wine and iproute2.
test-windows: $(VENV)/.installed $(TOOLS)/windows/.installed
	RALLY_TESTS_WINDOWS="$(TOOLS)/windows" $(OFFLINE) $(BIN)/pytest tests/windows

# It needs tmux.
test-helix: $(VENV)/.installed $(TOOLS)/helix/bin/hx
	PATH="$(TOOLS)/helix/bin:$$PATH" $(BIN)/pytest tests/editors/test_helix.py

# It needs chromium and iproute2.
test-vscode: $(VENV)/.installed $(TOOLS)/code-server/bin/code-server vsix
	PATH="$(TOOLS)/code-server/bin:$$PATH" $(OFFLINE) $(BIN)/pytest tests/editors/test_vscode.py

$(TOOLS)/helix/bin/hx:
	$(FETCH) --prefix "$(TOOLS)/helix" helix=25.07

$(TOOLS)/code-server/bin/code-server:
	$(FETCH) --prefix "$(TOOLS)/code-server" code-server=4.114

$(TOOLS)/windows/python.exe:
	$(FETCH) --prefix "$(TOOLS)/windows" --platform win-64 python=3.12

# pip leaves out colorama, which only Windows needs. The libraries in a newer rpds-py or watchfiles do not load in Wine 8.
FOR_WINDOWS = $(BIN)/python -m pip install --quiet --upgrade --no-compile --no-warn-conflicts --only-binary :all: \
	--platform win_amd64 --python-version 3.12 --target "$(TOOLS)/windows/Lib/site-packages"
$(TOOLS)/windows/.installed: pyproject.toml Makefile $(TOOLS)/windows/python.exe | $(VENV)/.installed
	$(FOR_WINDOWS) ".[site]" colorama
	$(FOR_WINDOWS) --no-deps rpds-py==0.18.0 watchfiles==0.21.0
	@touch $@

test-lowest: $(VENV)/.installed
	$(BIN)/python -c 'import tomllib; p = tomllib.load(open("pyproject.toml", "rb"))["project"]; \
		print(*(d.replace(">=", "==") for d in p["dependencies"] + p["optional-dependencies"]["site"] + p["optional-dependencies"]["redis"] + p["optional-dependencies"]["mcp"]), sep="\n")' > $(VENV)/lowest.txt
	$(PYTHON) -m venv .venv-lowest
	.venv-lowest/bin/python -m pip install --quiet --constraint $(VENV)/lowest.txt --editable ".[dev]"
	.venv-lowest/bin/pytest -n auto --ignore=tests/hosts --ignore=$(GENERATOR_TESTS)

bench: $(VENV)/.installed
	$(BIN)/python -m tests.bench $(ONLY)

fuzz: $(VENV)/.installed
	$(BIN)/python -m pip install --quiet atheris
	for reader in $(or $(ONLY),documents calls globs patches channel); do $(BIN)/python -m tests.fuzz $$reader $(SECONDS_EACH) || exit; done
	! find build/fuzz -maxdepth 2 -type f | grep .

node-tools:
	npm install --prefix tests --no-package-lock --no-audit --no-fund --ignore-scripts --legacy-peer-deps --silent
	npm install --prefix editors/vscode --no-package-lock --no-audit --no-fund --ignore-scripts --silent

vsix: node-tools
	mkdir -p build
	npm run --prefix editors/vscode package -- --out "$(CURDIR)/build/rally-lint.vsix"

site: $(VENV)/.installed
	$(BIN)/mkdocs build --strict

clean:
	rm -rf build dist site

# Without the linters and browsers of `dev`, which are slow to install and late to support a new Python.
$(VENV)/.installed-quick: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable . pytest pytest-asyncio hypothesis
	@touch $@

$(VENV)/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("rally-lint needs Python 3.11 or later. Try: make PYTHON=python3.13")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@
