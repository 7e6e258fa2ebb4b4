# make fuzz: runs every fuzz target for FUZZ_SECONDS, and stops at the first finding, whose input
# goes to fuzz/artifacts/. `make fuzz-deck` and so on run one. It needs stable Rust and a C++ compiler.

VENV ?= .venv
FUZZ_SECONDS ?= 300
FUZZ_TARGETS := $(addprefix fuzz-,$(basename $(notdir $(wildcard fuzz/targets/*.rs))))
PYTHON_FUZZ_TARGETS := $(addprefix fuzz-,$(basename $(notdir $(wildcard fuzz/*.py))))
FUZZ_FLAGS = -max_total_time=$(FUZZ_SECONDS) -max_len=16384 -timeout=60 -print_final_stats=1
CARGO_FUZZ_VERSION := 0.13.2
CARGO_FUZZ ?= build/tools/cargo-fuzz-$(CARGO_FUZZ_VERSION)/bin/cargo-fuzz

.PHONY: fuzz $(PYTHON_FUZZ_TARGETS) $(FUZZ_TARGETS) installed
fuzz: $(FUZZ_TARGETS) $(PYTHON_FUZZ_TARGETS)

build/tools/cargo-fuzz-%/bin/cargo-fuzz:
	cargo install --quiet --locked --debug --root build/tools/cargo-fuzz-$* cargo-fuzz@$*

# The parsers are safe Rust, so overflow checks and assertions do a sanitizer's work. The mutator
# takes its words from real games, and has no use for traced comparisons.
$(FUZZ_TARGETS): fuzz-%: $(CARGO_FUZZ)
	$(CARGO_FUZZ) run --sanitizer none --codegen-units 16 --no-trace-compares $* -- \
		$(FUZZ_FLAGS) -len_control=0 -mutate_depth=2

$(PYTHON_FUZZ_TARGETS): fuzz-%: installed
	$(VENV)/bin/python -m pip install --quiet atheris
	mkdir -p fuzz/corpus/$* fuzz/artifacts/$*
	$(VENV)/bin/python fuzz/$*.py $(FUZZ_FLAGS) \
		-artifact_prefix=fuzz/artifacts/$*/ fuzz/corpus/$*
