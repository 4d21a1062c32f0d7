# shellcheck shell=bash
# Debian package helpers for the scripts in this folder. Nothing here ever removes a package.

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
    apt-get install -qq --yes --no-remove --no-install-recommends "${missing[@]}"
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
