# A thin front for the CMake presets. On Debian each goal first installs the packages that it
# lacks. docs/building.md describes the goals.

PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
packages := @tools/install-packages.sh
compile := cmake --build --parallel $(JOBS) --preset

.PHONY: all configure demo test bench lint sanitize threads fuzz windows test-windows install deb \
	test-install clean
.NOTPARALLEL:

all: configure
	$(compile) release --target product

configure:
	$(packages)
	@test -f build/build.ninja || cmake --preset release

demo: configure
	$(compile) release --target segue_cli examples
	@tools/demo.sh

test: configure
	$(packages) test
	$(compile) release
	ctest --parallel $(JOBS) --preset release

bench: configure
	$(packages) bench test
	$(compile) release
	bench/run.py $(NAMES)

lint:
	$(packages) lint
	tools/lint_layers.py
	JOBS=$(JOBS) tools/lint.sh
	tools/lint-scripts.sh

sanitize threads:
	$(packages) test lint
	cmake --preset $@
	$(compile) $@
	ctest --parallel $(JOBS) --preset $@

fuzz:
	$(packages) lint
	cmake --preset fuzz
	$(compile) fuzz
	JOBS=$(JOBS) tools/fuzz.sh $(NAMES)

install: all
	cmake --install build --strip --prefix "$(PREFIX)"

deb: all
	$(packages) deb
	cpack --preset deb

test-install: deb
	$(packages) install
	$(compile) release --target examples
	python3 tests/shipping/install_test.py

windows:
	$(packages) windows
	libraries=$$(JOBS=$(JOBS) tools/windows/libraries.sh) && \
	    SEGUE_WINDOWS_LIBRARIES=$$libraries cmake --preset windows --fresh
	$(compile) windows
	cpack --preset windows

test-windows: configure windows
	$(packages) wine
	$(compile) release --target segue_cli examples write_banks
	python3 tests/shipping/windows_test.py

clean:
	rm -rf build build-*
