# make capi: the C libraries, their header, and their pkg-config and CMake files, in a folder that
# can be moved.
# make capi-header: writes include/wingbeat.h anew, after a change in src/bindings/capi/.

PROFILE ?= release
CAPI_DIR ?= build/capi
CAPI_HEADER ?= include/wingbeat.h
# Not Cargo's usual folder, where the Python module is built under the same file name.
CAPI_TARGET := target/capi
CAPI_BUILT = $(CAPI_TARGET)/$(if $(filter dev,$(PROFILE)),debug,$(PROFILE))
CAPI_HOST ?= $(shell rustc --print host-tuple)
# Windows links against an import library, and its two toolchains name their files differently.
CAPI_SHARED = $(if $(findstring windows,$(CAPI_HOST)),wingbeat.dll,libwingbeat.$(if $(findstring apple,$(CAPI_HOST)),dylib,so))
CAPI_STATIC = $(if $(findstring msvc,$(CAPI_HOST)),wingbeat.lib,libwingbeat.a)
CAPI_IMPORT = $(if $(findstring windows,$(CAPI_HOST)),$(if $(findstring msvc,$(CAPI_HOST)),wingbeat.dll.lib,libwingbeat.dll.a))
# Otherwise a dylib keeps the path at which it was built.
CAPI_FLAGS = $(if $(findstring apple,$(CAPI_HOST)),-C link-arg=-install_name -C link-arg=@rpath/$(CAPI_SHARED))
CAPI_FILL = sed -e "s|@VERSION@|$$(cargo pkgid | sed 's/.*[@\#]//')|" -e "s|@SHARED@|$(CAPI_SHARED)|" \
	-e "s|@STATIC@|$(CAPI_STATIC)|" -e "s|@IMPORT@|$(CAPI_IMPORT)|"
CAPI_PC = $(CAPI_FILL) src/bindings/capi/wingbeat.pc.in
CBINDGEN := build/tools/cbindgen-0.29.4/bin/cbindgen
CBINDGEN_RUN := $(CBINDGEN) --quiet --config src/bindings/capi/cbindgen.toml src/bindings/capi/mod.rs

.PHONY: capi capi-check capi-header
capi: capi-check
	cargo rustc --quiet --lib --features capi --crate-type cdylib,staticlib --profile $(PROFILE) \
		--target-dir $(CAPI_TARGET) -- $(CAPI_FLAGS) --print native-static-libs=$(CAPI_BUILT)/system-libraries
	mkdir -p "$(CAPI_DIR)/include" "$(CAPI_DIR)/lib/pkgconfig" "$(CAPI_DIR)/lib/cmake/wingbeat"
	install -m 644 $(CAPI_HEADER) "$(CAPI_DIR)/include"
	install -m 644 $(addprefix $(CAPI_BUILT)/,$(CAPI_STATIC) $(CAPI_IMPORT)) "$(CAPI_DIR)/lib"
	install -m 755 $(CAPI_BUILT)/$(CAPI_SHARED) "$(CAPI_DIR)/lib"
	$(CAPI_PC) | sed 's|@LIBS@|-L$${libdir} -lwingbeat|' > "$(CAPI_DIR)/lib/pkgconfig/wingbeat.pc"
	$(CAPI_PC) | sed "s|@LIBS@|\$${libdir}/$(CAPI_STATIC) $$(cat $(CAPI_BUILT)/system-libraries)|" \
		> "$(CAPI_DIR)/lib/pkgconfig/wingbeat-static.pc"
	for file in wingbeatConfig.cmake wingbeatConfigVersion.cmake; do \
		$(CAPI_FILL) -e "s|@LIBS@|$$(xargs < $(CAPI_BUILT)/system-libraries)|" \
			src/bindings/capi/$$file.in > "$(CAPI_DIR)/lib/cmake/wingbeat/$$file" || exit; \
	done

capi-check: $(CBINDGEN)
	$(CBINDGEN_RUN) | diff -u $(CAPI_HEADER) - || \
		{ echo "$(CAPI_HEADER) does not match src/bindings/capi/; run make capi-header" >&2; exit 1; }

capi-header: $(CBINDGEN)
	$(CBINDGEN_RUN) --output $(CAPI_HEADER)

build/tools/cbindgen-%/bin/cbindgen:
	cargo install --quiet --locked --debug --root build/tools/cbindgen-$* cbindgen@$*
