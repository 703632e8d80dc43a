# Each target installs what it lacks into .tools/, at a pinned version.
SHELL := bash
export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/conda/bin:$(CURDIR)/.tools/python/bin:$(PATH)
# A newer clippy has new lints.
export RUSTUP_TOOLCHAIN ?= 1.95.0

WEB := --features web --target wasm32-unknown-unknown --lib --bin app --bin worker
PORT ?= 8080
KUBE ?= 1.34.3
SEEDS ?= 0:10
NODES ?= 500 5000
FUZZ_SECONDS ?= 600
PREFIX ?= $(HOME)/.local
PLANE := .tools/kubernetes-$(KUBE)/bin

.PHONY: install package dev serve build test lint-and-unit lint unit browser firefox webkit bench differential fuzz screenshots site-tools

serve: site-tools
	trunk serve --port $(PORT)

# Incremental and unoptimised, and built again whenever a file changes.
dev: site-tools
	trunk serve --release=false --port $(PORT)

build: site-tools
	trunk build

# kubectl finds a plugin by its name.
install:
	cargo build --release --locked
	install -d "$(PREFIX)/bin"
	install target/release/podfit "$(PREFIX)/bin"
	ln -sf podfit "$(PREFIX)/bin/kubectl-podfit"

# The archive that a release has for this platform.
package:
	cargo build --release --locked
	tools/release.sh command target/package target/release/podfit

# The site's build leaves a core idle for minutes, so the other checks run beside it.
test:
	@tools/install.sh rust node trunk wasm-opt xz actionlint
	CARGO_TERM_PROGRESS_WHEN=never $(MAKE) -j build lint-and-unit
	$(MAKE) --assume-old=build browser

lint-and-unit: lint
	$(MAKE) unit

lint:
	@tools/install.sh rust node python actionlint
	cargo fmt --check
	cargo clippy --locked --all-targets -- -D warnings
	cargo clippy --locked --profile web $(WEB) -- -D warnings
	rustfmt --check --edition 2024 tests/fuzz/targets/*.rs
	npm run --silent lint
	cd tests/differential && ruff check && ruff format --check && mypy --strict .
	shellcheck tools/*.sh .github/actions/gate/gate.sh .ci/run tests/stand-ins/kubectl
	if command -v actionlint >/dev/null; then actionlint; else echo "actionlint is not installed, so the workflow is not checked."; fi

unit:
	cargo test --locked

browser: build
	@tools/install.sh browser
	npx playwright test --config tests/browser

# Playwright stays at 1.64 for this: later ones send a command that Firefox 157 does not have.
firefox: build
	@tools/install.sh firefox
	BROWSER_NAME=firefox npx playwright test --config tests/browser

webkit: build
	@tools/install.sh webkit
	xvfb-run -a -s "-screen 0 1400x1000x24" npx playwright test --config tests/webkit --workers 1 --output test-results --reporter list

bench: build
	@tools/install.sh browser python kubernetes-$(KUBE)
	cargo build --release --locked
	npx tsx tests/bench/bench.ts $(PLANE) $(NODES)
	npx tsx tests/bench/growth.ts target/release/podfit
	npx tsx tests/bench/frames.ts $(NODES)

differential:
	@tools/install.sh python kubernetes-$(KUBE)
	cargo build --release --locked
	python3 tests/differential/run.py --podfit target/release/podfit --bin $(PLANE) --seeds $(SEEDS) --out target/recorded-$(KUBE).jsonl
	python3 tests/differential/collect.py target/release/podfit --bin $(PLANE)
	python3 tests/differential/plugin.py target/release/podfit --bin $(PLANE)
	python3 tests/differential/questions.py target/release/podfit --bin $(PLANE)
	python3 tests/differential/commands.py target/release/podfit --bin $(PLANE) --keep target/command-misses

fuzz:
	@tools/install.sh fuzzer
	tools/fuzz.sh $(FUZZ_SECONDS)

screenshots: build
	@tools/install.sh browser
	npx tsx tools/screenshots.ts

site-tools:
	@tools/install.sh rust node trunk wasm-bindgen wasm-opt xz
