# make test-lowest: the tests again, on the lowest versions that pyproject.toml and Cargo.toml allow of
# what they name. It changes no file in the checkout.

LOWEST := build/lowest

.PHONY: test-lowest test-lowest-python test-lowest-rust
test-lowest: test-lowest-python test-lowest-rust

test-lowest-python: installed
	$(VENV)/bin/pip install -q uv
	$(VENV)/bin/uv venv -q --clear --python $(VENV)/bin/python $(LOWEST)/venv
	$(VENV)/bin/uv pip compile -q --python $(LOWEST)/venv --resolution lowest-direct --all-extras \
		--no-deps pyproject.toml --output-file $(LOWEST)/floors.txt
	$(VENV)/bin/uv pip install -q --python $(LOWEST)/venv -c $(LOWEST)/floors.txt \
		"$$(echo build/wheel/*.whl)[$(EXTRAS)]" hypothesis pytest pytest-timeout pytest-xdist xlwt
	$(LOWEST)/venv/bin/pytest -n auto --maxprocesses 4 --dist loadfile -k "not page and not alphazero" \
		tests/adapters tests/core tests/networks tests/lab/test_lab_commands.py tests/test_c*.py tests/test_deck*.py

# Only nightly Cargo resolves to the lowest versions, and this variable lets the stable one do so.
test-lowest-rust:
	rm -rf $(LOWEST)/crate && mkdir -p $(LOWEST)/crate
	tar -c Cargo.toml README.md benches docs examples src tests | tar -x -C $(LOWEST)/crate
	cd $(LOWEST)/crate && RUSTC_BOOTSTRAP=1 cargo generate-lockfile -Z direct-minimal-versions \
		&& export CARGO_TARGET_DIR=../target && cargo check --all-features && cargo test
