# The one door to the project. It needs Python 3.11 or later, Rust and make, and installs the rest.

PYTHON ?= python3
VENV := .venv
DEMO := .venv-demo
BENCH := .venv-bench
EXTRAS := dask,gymnasium,openspiel,pettingzoo,plot,rgb,tune,xlsx
WHEEL := build/wheel/built
SOURCES := Cargo.toml Cargo.lock pyproject.toml \
	$(shell find src python -type f ! -name '*.pyc' ! -name '*.so' ! -path '*/_web/*')

.PHONY: demo test check-rust lint lint-python lint-rust test-rust test-python test-kernels test-arm installed browser bench mutants clean
.DELETE_ON_ERROR:

## Play a million games of each kind.
demo: $(DEMO)/installed
	@for game in ducks seeds flockers; do \
		echo; $(DEMO)/bin/wingbeat simulate $$game --games 1000000 || exit; \
	done

## Run every check and test.
# The wheel's optimiser keeps only one core busy, so the Rust checks run beside it.
test:
	$(MAKE) -j2 alone-installed alone-check-rust
	$(MAKE) lint-python lint-web test-python test-kernels

# Makes a target outside the jobserver, which Cargo would be told of but could not reach.
alone-%:
	MAKEFLAGS=$$(printf %s "$$MAKEFLAGS" | sed 's/ *-j2//; s/ *--jobserver[^ ]*//') $(MAKE) $*

check-rust: lint-rust
	$(MAKE) test-rust
	$(MAKE) capi PROFILE=quick

lint: lint-python lint-rust

lint-python: installed
	$(VENV)/bin/ruff check
	$(VENV)/bin/ruff format --check
	$(VENV)/bin/mypy
	$(VENV)/bin/python -m mypy.stubtest wingbeat._native

lint-rust:
	@cargo clippy --version && cargo fmt --version || rustup component add clippy rustfmt
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	PYO3_PYTHON=$(PYTHON) cargo clippy --locked --all-targets --all-features -- -D warnings
	RUSTDOCFLAGS="-D warnings" cargo doc --locked --no-deps

test-rust:
	cargo test --locked

test-python: installed browser
	$(VENV)/bin/pytest -n auto --maxprocesses 4 --dist loadfile $(ARGS)

# The tests above run on the machine's best CPU kernel. These repeat on each of its others.
KERNEL_TESTS := tests/rules/test_rules_perft.py tests/rules/test_rules_lockstep.py \
	$(patsubst %,tests/bots/test_bots_expert_%.py::test_each_level_chooses_as_recorded,ducks flockers) \
	$(patsubst %,tests/core/test_core_%.py,kernel batch choices golden simulate views)
BEST_KERNEL = $(shell $(VENV)/bin/python -c 'import wingbeat; print(wingbeat.kernel())')

# $(call on_kernel,NAME,THE VARIABLE THAT SELECTS IT)
define on_kernel
	$(2)=1 cargo test --quiet --locked --lib
	$(2)=1 WINGBEAT_EXPECTED_KERNEL=$(1) $(VENV)/bin/pytest -q -n auto --maxprocesses 4 $(KERNEL_TESTS)
endef

test-kernels: installed
	$(if $(filter bmi2+avx512,$(BEST_KERNEL)),$(call on_kernel,bmi2,WINGBEAT_NO_AVX512))
	$(call on_kernel,portable,WINGBEAT_PORTABLE)

## Run the lanes' tests on NEON, under emulation. It needs qemu-user and gcc-aarch64-linux-gnu.
test-arm:
	rustup target add aarch64-unknown-linux-gnu
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
	CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu" \
		cargo test --locked --lib --target aarch64-unknown-linux-gnu -- lanes playout cpu

## Measure the ordinary wheel beside its peers. Run it on an idle machine.
bench: $(BENCH)/installed
	cargo bench --locked --bench kernels
	WINGBEAT_PORTABLE=1 cargo bench --locked --bench kernels
	$(BENCH)/bin/pytest benches $(ARGS)

## Plant faults in the rules, one at a time, and check that the tests catch each.
mutants: installed
	test -x build/tools/bin/cargo-mutants || cargo install --locked --debug --root build/tools cargo-mutants@27.1.0
	PATH="$(abspath build/tools/bin):$$PATH" $(VENV)/bin/python tests/mutants.py $(ARGS)

clean:
	rm -rf $(VENV) $(DEMO) $(BENCH) $(DEV) build target python/wingbeat/*.so $(WEB_PAGE)

# Everything runs the wheel that a user would get, and not the checkout.
$(WHEEL): $(SOURCES)
	rm -rf $(@D)
	test -x build/builder/bin/maturin || { $(PYTHON) -m venv build/builder && build/builder/bin/pip install -q 'maturin>=1.9.4,<2'; }
	build/builder/bin/maturin build --release --locked --interpreter build/builder/bin/python --out $(@D)
	touch $@

# $(call install,EXTRAS,PIP ARGUMENTS) puts the wheel into the target's environment.
define install
	test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install -q 'pip>=25.1'
	$(@D)/bin/pip install -q --force-reinstall --no-deps build/wheel/*.whl
	$(@D)/bin/pip install -q "$$(echo build/wheel/*.whl)$(1)" $(2)
	touch $@
endef

# The first run is compiled on all cores at once, which plays up to a fifth slower than the wheel.
$(DEMO)/installed: $(SOURCES)
	test -x $(@D)/bin/pip || $(PYTHON) -m venv $(@D)
	CARGO_PROFILE_RELEASE_LTO=thin CARGO_PROFILE_RELEASE_CODEGEN_UNITS=8 CARGO_TARGET_DIR=$(abspath target/demo) \
		$(@D)/bin/pip install -q .
	touch $@

$(VENV)/installed: $(WHEEL)
	$(call install,[$(EXTRAS)],--group test)

$(BENCH)/installed: $(WHEEL)
	$(call install,[$(EXTRAS)],--group bench)

installed: $(VENV)/installed

# Pages are tested in the system's Chromium; failing that, in Debian's or in Playwright's own.
browser: installed
	@test -n "$$WINGBEAT_CHROMIUM" || command -v chromium || command -v chromium-browser \
		|| command -v google-chrome \
		|| { test "$$(id -u)" = 0 && grep -qsx ID=debian /etc/os-release && apt-get update -q \
			&& DEBIAN_FRONTEND=noninteractive apt-get install -qy chromium fonts-dejavu-core; } \
		|| $(VENV)/bin/playwright install chromium

include $(wildcard mk/*.mk)
