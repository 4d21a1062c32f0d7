# shellcheck shell=bash
# Helpers for the packages of Debian and Ubuntu, for the scripts in this folder. Nothing here ever removes a package.

as_root() {
  if [ "$(id -u)" -eq 0 ]; then "$@"; else sudo "$@"; fi
}

is_installed() {
  [ "$(dpkg-query --show --showformat='${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

update_package_lists() {
  [ -z "${package_lists_updated:-}" ] || return 0
  # One unreachable third-party source must not stop the set-up.
  as_root apt-get update -qq || echo "warning: some package lists could not be updated" >&2
  package_lists_updated=yes
}

can_install() {
  update_package_lists
  apt-get install --simulate --no-remove --no-install-recommends "$@" >/dev/null 2>&1
}

install_missing() {
  local package missing=()
  for package in "$@"; do
    is_installed "$package" || missing+=("$package")
  done
  [ ${#missing[@]} -gt 0 ] || return 0
  echo "Installing ${missing[*]}"
  update_package_lists
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}" || {
    echo "error: could not install ${missing[*]}" >&2
    echo "That needs root or sudo, and on Ubuntu the component 'universe'." >&2
    echo "docs/start/installing.md says how to build without root, and on other systems." >&2
    return 1
  }
}

# Downloads a package's source into a folder, from the archive that offers the package itself.
# Few machines list sources, so apt gets a list and a state of its own in that folder.
download_source() {
  local package=$1 folder=$2 uri suite component
  update_package_lists
  read -r uri suite component < <(apt-cache madison "$package" |
    sed -nE 's,.*\| (\S+) (\S+)/(\S+) \S+ Packages$,\1 \2 \3,p') || {
    echo "error: no archive of this machine offers $package; see docs/start/installing.md" >&2
    return 1
  }
  mkdir -p "$folder/apt/lists/partial"
  echo "deb-src $uri $suite $component" >"$folder/apt/sources.list"
  local private_apt=(apt-get -qq
    -o "Dir::Etc::SourceList=$folder/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o "Dir::State::Lists=$folder/apt/lists" -o "Dir::Cache=$folder/apt" -o "APT::Sandbox::User=$(id -un)")
  "${private_apt[@]}" update
  (cd "$folder" && "${private_apt[@]}" source --download-only "$package" >/dev/null)
}

# Unpacks a package into a folder, for one that cannot be installed beside what the machine has.
unpack_package() {
  local package=$1 folder=$2
  update_package_lists
  mkdir -p "$folder"
  (cd "$folder" && apt-get -qq -o "APT::Sandbox::User=$(id -un)" download "$package")
  dpkg-deb --extract "$folder/$package"_*.deb "$folder"
  rm "$folder/$package"_*.deb
}
