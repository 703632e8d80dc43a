#!/usr/bin/env bash
# Installs each named tool into .tools/, unless PATH has its pinned version. Run through make, which puts .tools/ first
# on PATH. The other pins are in Cargo.toml, package-lock.json and tests/differential/requirements.txt.
set -euo pipefail

ACTIONLINT=1.7.12
BINARYEN=121
CARGO_FUZZ=0.13.2
ETCD=3.4.16
TRUNK=0.21.14
tools=$PWD/.tools

say() { echo "podfit: $*" >&2; }
has() { command -v "$1" >/dev/null; }

# is_version PROGRAM VERSION
is_version() {
  local banner
  banner=$("$1" --version 2>/dev/null) || return 1
  [[ " ${banner%%$'\n'*} " == *" $2 "* || ${banner%%$'\n'*} == "v$2" ]]
}

# Like is_version, but removes a copy in .tools/bin of another version, which would hide the one to be installed.
is_ready() {
  is_version "$@" && return
  rm -f "$tools/bin/$1"
  hash -r
  is_version "$@"
}

# conda-forge has ready-made binaries, which saves compiling them.
from_conda() {
  has micromamba || return 1
  say "installing $* from conda-forge"
  local verb=create
  [ -d "$tools/conda/conda-meta" ] && verb=install
  micromamba "$verb" --yes --quiet --prefix "$tools/conda" --channel conda-forge "$@" >/dev/null
}

from_crates() {
  say "compiling $1, which takes a few minutes, once"
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=false \
    cargo install --locked --force --quiet --root "$tools" "$@"
}

install_rust() {
  has rustup || return 0
  if ! rustup run "${RUSTUP_TOOLCHAIN:-stable}" rustc --version >/dev/null 2>&1; then
    say "installing Rust ${RUSTUP_TOOLCHAIN:-stable}"
    rustup toolchain install --profile minimal --no-self-update "${RUSTUP_TOOLCHAIN:-stable}"
  fi
  if [[ $(rustup target list --installed) != *wasm32-unknown-unknown* ]]; then
    say "adding the WebAssembly target"
    rustup target add wasm32-unknown-unknown
  fi
  if ! cargo clippy --version >/dev/null 2>&1 || ! cargo fmt --version >/dev/null 2>&1; then
    say "adding clippy and rustfmt"
    rustup component add clippy rustfmt
  fi
}

install_node() {
  [ node_modules/.package-lock.json -nt package-lock.json ] && return
  say "installing npm packages"
  npm ci --no-audit --no-fund --loglevel error
}

install_wasm_bindgen() {
  local wanted
  wanted=$(sed -n 's/^wasm-bindgen = .*"=\([0-9.]*\)".*/\1/p' Cargo.toml)
  is_ready wasm-bindgen "$wanted" || from_crates wasm-bindgen-cli --version "$wanted" --bin wasm-bindgen
}

install_wasm_opt() {
  if is_ready wasm-opt "$BINARYEN" || from_conda "binaryen==$BINARYEN"; then return; fi
  say "installing binaryen $BINARYEN from npm"
  npm install --global --prefix "$tools" --force --no-audit --no-fund --loglevel error "binaryen@$BINARYEN.0.0"
}

# Only conda-forge has it. Failing that, a stand-in hides any other version and says that the check is skipped.
install_actionlint() {
  if is_ready actionlint "$ACTIONLINT" || from_conda "actionlint==$ACTIONLINT" || ! has actionlint; then return; fi
  mkdir -p "$tools/bin"
  printf '#!/bin/sh\necho "%s" >&2\n' "actionlint $ACTIONLINT is not installed, so the workflow is not checked." \
    >"$tools/bin/actionlint"
  chmod +x "$tools/bin/actionlint"
}

install_browser() {
  if has chromium || has chromium-browser || has google-chrome; then return; fi
  if [ "$(id -u)" = 0 ] && has apt-get; then
    say "installing Chromium with apt"
    apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq chromium >/dev/null && has chromium && return
  fi
  say "letting Playwright download Chromium"
  npx playwright install chromium
}

install_firefox() {
  if has firefox || has firefox-esr; then return; fi
  if [ "$(id -u)" != 0 ] || ! has apt-get; then say "install Firefox first, and put it on PATH" && exit 1; fi
  say "installing Firefox with apt"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq firefox-esr >/dev/null
}

install_webkit() {
  if has WebKitWebDriver && has xvfb-run; then return; fi
  if [ "$(id -u)" != 0 ] || ! has apt-get; then say "install WebKitWebDriver and xvfb-run first" && exit 1; fi
  say "installing WebKitGTK with apt"
  apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq webkit2gtk-driver xvfb xauth >/dev/null
}

install_python() {
  local pins=tests/differential/requirements.txt
  cmp -s "$pins" "$tools/python/installed" && return
  say "installing the Python packages of the differential test, and the linters"
  python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check --no-deps --requirement "$pins"
  cp "$pins" "$tools/python/installed"
}

install_kubernetes() {
  local bin=$tools/kubernetes-$1/bin
  [ -x "$bin/kube-scheduler" ] && is_version "$bin/etcd" "$ETCD" && return
  has micromamba || { say "a control plane comes from conda-forge: install micromamba first"; exit 1; }
  say "installing Kubernetes $1 from conda-forge"
  rm -rf "$tools/kubernetes-$1"
  micromamba create --yes --quiet --prefix "$tools/kubernetes-$1" --channel conda-forge \
    "kubernetes-server=$1" "kubernetes-client=$1" "etcd==$ETCD" >/dev/null
}

for tool in "$@"; do
  case $tool in
    rust) install_rust ;;
    node) install_node ;;
    trunk) is_ready trunk "$TRUNK" || from_conda "trunk==$TRUNK" || from_crates trunk --version "$TRUNK" ;;
    wasm-bindgen) install_wasm_bindgen ;;
    wasm-opt) install_wasm_opt ;;
    xz) has xz || from_conda xz || { say "the site is packed with xz: install it first" && exit 1; } ;;
    actionlint) install_actionlint ;;
    browser) install_browser ;;
    firefox) install_firefox ;;
    webkit) install_webkit ;;
    python) install_python ;;
    fuzzer) is_ready cargo-fuzz "$CARGO_FUZZ" || from_crates cargo-fuzz --version "$CARGO_FUZZ" ;;
    kubernetes-*) install_kubernetes "${tool#kubernetes-}" ;;
    *) say "unknown tool: $tool" && exit 2 ;;
  esac
done
