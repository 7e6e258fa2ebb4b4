# make dev: an editable install in .venv-dev, built with the quick profile.
# make check: rebuilds it, lints, and runs the Rust tests and the quick ones that bear on what is not yet committed.

DEV := .venv-dev
DEV_TOOLS := VIRTUAL_ENV=$(abspath $(DEV)) PYO3_PYTHON=$(abspath $(DEV))/bin/python
DEVELOP := $(DEV_TOOLS) $(DEV)/bin/maturin develop --quiet --locked --profile quick

GAMES := $(notdir $(patsubst %/,%,$(wildcard src/games/*/)))
CHANGED = $(shell git diff --name-only HEAD; git ls-files --others --exclude-standard)
CHANGED_CODE = $(filter src/% python/%,$(CHANGED))
files_of = $(foreach file,$(CHANGED_CODE),$(if $(findstring $(1),$(file)),$(file)))
# A game's tests are left out when all the changed code is in other games' files.
SHARED_CODE = $(filter-out $(foreach game,$(GAMES),$(call files_of,$(game))),$(CHANGED_CODE))
UNTOUCHED = $(foreach game,$(GAMES),$(if $(strip $(call files_of,$(game))),,$(game)))
LEFT_OUT = $(if $(CHANGED_CODE),$(if $(SHARED_CODE),,$(UNTOUCHED)))
QUICK_TESTS := tests/rules tests/core/test_core_golden.py tests/core/test_core_choices.py
CHANGED_TESTS = $(filter $(CHANGED),$(wildcard tests/test_*.py tests/*/test_*.py))

.PHONY: dev check
dev: $(DEV)/installed
	$(DEVELOP) --skip-install

check: dev
	$(DEV)/bin/ruff check
	$(DEV)/bin/ruff format --check
	$(DEV)/bin/mypy
	cargo fmt --check
	$(DEV_TOOLS) cargo clippy --quiet --locked --features python -- -D warnings
	cargo test --quiet --locked --lib
	$(DEV)/bin/pytest -q -n auto --maxprocesses 4 $(or $(ARGS),$(QUICK_TESTS) \
		-k "test$(foreach game,$(LEFT_OUT), and not $(game))")
	$(if $(ARGS),,$(if $(CHANGED_TESTS),$(DEV)/bin/pytest -q $(CHANGED_TESTS)))

$(DEV)/installed: pyproject.toml
	test -x $(DEV)/bin/pip || $(PYTHON) -m venv $(DEV)
	$(DEV)/bin/pip install -q 'pip>=25.1'
	$(DEV)/bin/pip install -q --group test
	@cargo clippy --version && cargo fmt --version || rustup component add clippy rustfmt
	$(DEVELOP) --extras $(EXTRAS)
	touch $@
