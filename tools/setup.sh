# shellcheck shell=bash
# Sourced by the other scripts: installs Debian or Ubuntu packages, and builds. It talks on standard error only, and
# says nothing when there is nothing to do.

checkout=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

say() { printf '%s\n' "$*" >&2; }

die() {
  say "error: $*"
  exit 2
}

has() { command -v "$1" >/dev/null; }

# missing_packages LIST...: prints what tools/packages/LIST.txt names and this machine lacks.
missing_packages() {
  has dpkg-query || return 0
  local installed list package
  installed=$(dpkg-query --show --showformat='${db:Status-Status}=${Package} ')
  for list in "$@"; do
    while read -r package; do
      # Node.js often comes from elsewhere, and Debian's npm conflicts with such a package.
      case $package in
        nodejs) has node && continue ;;
        npm) has npm && continue ;;
      esac
      [[ -z $package || " $installed" == *" installed=$package "* ]] || echo "$package"
    done <"$checkout/tools/packages/$list.txt"
  done
}

# install_packages LIST...
install_packages() {
  local missing apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  missing=$(missing_packages "$@" | sort -u | xargs)
  [[ -n $missing ]] || return 0
  if ((EUID != 0)); then
    has sudo || die "packages are missing; as root, run: apt-get install $missing"
    apt=(sudo "${apt[@]}")
  fi
  say "Installing with apt-get: $missing"
  # One unreachable source fails the update, though the others may hold all that we need.
  "${apt[@]}" update </dev/null >&2 || true
  # shellcheck disable=SC2086 # one word for each package
  "${apt[@]}" install --yes --no-install-recommends $missing </dev/null >/dev/null || die "could not install: $missing"
}

# Installs the npm packages that the tests and linters use.
install_node_modules() {
  local copy=$checkout/tests/node_modules/.installed-lock.json
  cmp -s "$checkout/tests/package-lock.json" "$copy" && return
  say "Installing the npm packages of tests/package.json"
  (cd "$checkout/tests" && npm ci --ignore-scripts --no-audit --no-fund --loglevel=error >/dev/null)
  cp "$checkout/tests/package-lock.json" "$copy"
}

build_folder() {
  if [[ $1 == release ]]; then echo "$checkout/build"; else echo "$checkout/build-$1"; fi
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  cmake -S "$checkout" --log-level=WARNING --preset "$@" </dev/null >/dev/null
}

# build PRESET [TARGET...]
build() {
  local line
  ninja -C "$(build_folder "$1")" "${@:2}" </dev/null 2>&1 | while IFS= read -r line; do
    case $line in
      'ninja: Entering'* | 'ninja: no work to do.' | *'Re-checking globbed'*) ;;
      *) say "$line" ;;
    esac
  done
  return "${PIPESTATUS[0]}"
}

# has_target PRESET TARGET
has_target() {
  ninja -C "$(build_folder "$1")" -t query "$2" >/dev/null 2>&1
}
