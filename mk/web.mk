# make web: the JavaScript package, build/web/wingbeat.tgz, and the playable page's files, which go
# into the Python package so that the next wheel or `pip install .` carries them.
# make install: all that, and then wingbeat, into the active environment or else into .venv-demo.

WEB := build/web
WEB_PAGE := python/wingbeat/_web
WEB_TARGET := wasm32-unknown-unknown
WEB_PROFILE ?= web
WEB_MODULE := $(WEB)/package/core_bg.wasm
WEB_RUST ?= build/tools/rust-wasm-1.96.0
WEB_LINTERS ?= build/tools/biome-2.4.10-typescript-5.9.3
WEB_BUNDLER ?= build/tools/esbuild-0.28.0
MICROMAMBA ?= micromamba
has_target = test -d "$$(rustc --print target-libdir --target $(WEB_TARGET))"

.PHONY: web web-page install lint-web
web: $(WEB)/wingbeat.tgz web-page
web-page: $(WEB_PAGE)/core_bg.wasm

# Where rustup cannot add the target, conda-forge's compiler stands in.
$(WEB_MODULE): Cargo.toml Cargo.lock $(shell find src web/bindgen/src web/bindgen/Cargo.* -type f)
	@$(has_target) || test -x $(WEB_RUST)/bin/rustc || rustup target add $(WEB_TARGET) \
		|| $(MICROMAMBA) create -qy -p $(abspath $(WEB_RUST)) -c conda-forge \
			rust=1.96.0 rust-std-$(WEB_TARGET)=1.96.0 \
		|| { echo "This needs Rust's $(WEB_TARGET) target, from rustup or micromamba." >&2; exit 1; }
	$(has_target) || export RUSTC=$(abspath $(WEB_RUST))/bin/rustc; \
		RUSTFLAGS="-C target-feature=+simd128" cargo rustc --locked --lib --features wasm \
		--crate-type cdylib --target $(WEB_TARGET) --profile $(WEB_PROFILE) --target-dir target/web
	cargo run --quiet --locked --manifest-path web/bindgen/Cargo.toml --target-dir target/bindgen -- \
		target/web/$(WEB_TARGET)/$(WEB_PROFILE)/wingbeat.wasm $(@D)

$(WEB)/wingbeat.tgz: $(WEB_MODULE) $(wildcard web/package/*) docs/web.md
	cp web/package/* $(WEB)/package
	{ printf 'export default "'; base64 < $(WEB_MODULE) | tr -d '\n'; echo '";'; } > $(WEB)/package/module.js
	cp docs/web.md $(WEB)/package/README.md
	sed "s/0\.0\.0/$$(cargo pkgid | sed 's/.*[@#]//')/" web/package/package.json > $(WEB)/package/package.json
	COPYFILE_DISABLE=1 tar -cf $(basename $@).tar -C $(WEB) package
	gzip -9 < $(basename $@).tar > $@

# The page's scripts lose their indentation and comments, since every visitor downloads them.
$(WEB_PAGE)/core_bg.wasm: $(WEB_MODULE) $(wildcard web/page/*)
	rm -rf $(@D)
	mkdir -p $(@D)
	cp web/page/* $(WEB_MODULE) $(@D)
	for script in web/page/*.js $(WEB)/package/core.js; do \
		sed -E 's|/\*\*[^*]*\*/||; /^ *(\/\/ |\/\*\*|\* |\*\/|\*$$)/d; s/^ +//' $$script > $(@D)/$${script##*/}; \
	done

$(WHEEL): $(WEB_PAGE)/core_bg.wasm

test-python bench: web
lint: lint-web

INSTALL_INTO ?= $(or $(VIRTUAL_ENV),$(DEMO))
install: web $(WHEEL)
	test -x "$(INSTALL_INTO)/bin/python" || $(PYTHON) -m venv "$(INSTALL_INTO)"
	"$(INSTALL_INTO)/bin/python" -m pip install -q --force-reinstall --no-deps build/wheel/*.whl
	"$(INSTALL_INTO)/bin/python" -m pip install -q build/wheel/*.whl
	@echo "Try: $(INSTALL_INTO)/bin/wingbeat play ducks --setup random --html ducks.html"

# Biome, TypeScript, Node and esbuild come from conda-forge, unless they are on the PATH. Its own
# `bin/tsc` works only in an activated environment.
export PATH := $(PATH):$(abspath $(WEB_LINTERS))/lib/node_modules/typescript/bin:$(abspath $(WEB_LINTERS))/bin:$(abspath $(WEB_BUNDLER))/bin
.PHONY: web-tools
web-tools:
	@{ command -v biome && command -v tsc && command -v npm; } > /dev/null \
		|| $(MICROMAMBA) create -qy -p $(abspath $(WEB_LINTERS)) -c conda-forge \
			biome=2.4.10 typescript=5.9.3
	@command -v esbuild > /dev/null \
		|| $(MICROMAMBA) create -qy -p $(abspath $(WEB_BUNDLER)) -c conda-forge esbuild=0.28.0
test-python bench: web-tools

lint-web: web web-tools
	biome ci --error-on-warnings
	tsc --project web
	cargo fmt --check --manifest-path web/bindgen/Cargo.toml
