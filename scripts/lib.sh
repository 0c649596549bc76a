# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit

export WASM=wasm32-unknown-unknown
BIN=${CARGO_HOME:-$HOME/.cargo}/bin
TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/lightprior
PATH=$BIN:$PATH

have() {
  command -v "$1" >/dev/null
}

# from_conda PROGRAM PACKAGE...: puts PROGRAM on the PATH, where micromamba is there to fetch it.
from_conda() {
  local program=$1
  shift
  have micromamba && rm -rf "${TOOLS:?}/$program" &&
    micromamba create --yes --quiet --prefix "$TOOLS/$program" --override-channels \
      --channel conda-forge "$@" &&
    mkdir -p "$BIN" && ln -sf "$TOOLS/$program/bin/$program" "$BIN/$program"
}

# from_npm PROGRAM PACKAGE: the same with npm.
from_npm() {
  have npm && npm install --silent --prefix "$TOOLS/$1" "$2" &&
    mkdir -p "$BIN" && ln -sf "$TOOLS/$1/node_modules/.bin/$1" "$BIN/$1"
}

# from_apt PROGRAM PACKAGE...: installs Debian packages unless PROGRAM is on the PATH.
from_apt() {
  local program=$1 root=()
  shift
  have "$program" && return
  have apt-get || {
    echo "Please install $program" >&2
    return 1
  }
  ((EUID == 0)) || root=(sudo)
  "${root[@]}" apt-get update -qq
  "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "$@" >/dev/null
}

# Node's packages, for the browser tests and the benchmarks.
node_packages() {
  from_apt npm nodejs npm
  [[ node_modules/.package-lock.json -nt package-lock.json ]] || npm ci --silent
}

# What the browser tests run in.
chromium_and_node() {
  [[ -n ${CHROMIUM:-} ]] || have google-chrome || from_apt chromium chromium fonts-noto-core
  node_packages
}

# browser_tests FILE...
browser_tests() {
  local force_exit
  # Debian 12's Node lacks this flag.
  read -ra force_exit <<<"$(node --help | grep -o -- --test-force-exit)"
  node --test ${force_exit[@]+"${force_exit[@]}"} --test-concurrency=3 --test-reporter=spec "$@"
}

# run_trunk COMMAND ARGUMENT...: Trunk, which downloads nothing if it has all its tools.
run_trunk() {
  local offline=()
  have wasm-opt && offline=(--offline)
  trunk "$1" --locked ${offline[@]+"${offline[@]}"} "${@:2}"
}

# index_with 'NAME|NAME': prints index.html with only these binaries, none of which may need Leptos.
index_with() {
  sed -E "/data-bin=\"($1)\"/!{/data-bin=/d;}; s/features=\"pages\"/features=\"web\"/" index.html
}
