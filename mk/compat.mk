# make compat: checks that programs written against the release still work, in Python, Rust and C.
# It needs the release's commit, so a shallow clone will not do.

RELEASE := 07c2d26
RELEASED := build/released/$(RELEASE)
# It reads rustdoc's JSON, whose format changes, so a much newer Rust may need a newer version.
SEMVER_CHECKS_VERSION := 0.51.0
SEMVER_CHECKS ?= build/tools/cargo-semver-checks-$(SEMVER_CHECKS_VERSION)/bin/cargo-semver-checks

.PHONY: compat compat-python compat-c compat-rust
compat: compat-python compat-c compat-rust

compat-python compat-c: compat-%: installed $(RELEASED)/Cargo.toml
	WINGBEAT_RELEASED=$(abspath $(RELEASED)) $(VENV)/bin/pytest tests/compat/check_$*.py

# Without a release type, raising the version would excuse every break.
compat-rust: $(SEMVER_CHECKS) $(RELEASED)/Cargo.toml
	$(SEMVER_CHECKS) semver-checks --baseline-root $(RELEASED) --release-type minor --default-features

# Biome would refuse a second configuration inside the project.
$(RELEASED)/Cargo.toml:
	mkdir -p $(@D)
	git archive --output $(@D).tar $(RELEASE)
	tar -xf $(@D).tar -C $(@D) --exclude biome.json

build/tools/cargo-semver-checks-%/bin/cargo-semver-checks:
	CARGO_PROFILE_DEV_DEBUG=false cargo install --quiet --locked --debug \
		--root build/tools/cargo-semver-checks-$* cargo-semver-checks@$*
