# shellcheck shell=bash
# What the builds for other systems share. Give the name of a folder in the user's cache, for the
# toolchains from conda-forge and for Debian's sources.
cache=${XDG_CACHE_HOME:-$HOME/.cache}/$1
mkdir -p "$cache"
exec 9>"$cache/.lock"
flock 9
# They must be those of the machine's protoc.
sources=$cache/sources-$(protoc --version | tr -dc 0-9.)

# conda NAME PACKAGE...: installs them in $cache/NAME.
conda() {
  local folder=$cache/$1
  shift
  [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]] || return 0
  if ! command -v micromamba >/dev/null; then
    echo "dev: this needs micromamba on the PATH, to fetch $* from conda-forge" >&2
    exit 1
  fi
  echo "dev: installing $* from conda-forge" >&2
  rm -rf "$folder"
  micromamba create -q -y -p "$folder" -c conda-forge "$@" >&2
  echo "$*" >"$folder/installed"
}

# fetch_sources PACKAGE...: unpacks each in $sources. It has an apt state of its own, so that the
# machine's sources stay as they are.
fetch_sources() (
  local state=$cache/apt missing=() name list
  for name in "$@"; do [[ -d $sources/$name ]] || missing+=("$name"); done
  ((${#missing[@]})) || return 0
  echo "dev: fetching the sources of ${missing[*]}" >&2
  rm -rf "$state"
  mkdir -p "$state"/{lists/partial,parts,work} "$sources"
  cd "$state/work" || exit
  for list in /etc/apt/sources.list /etc/apt/sources.list.d/debian*; do
    [[ ! -f $list ]] || sed -E 's/^(Types: )?deb( |$)/\1deb-src\2/' "$list" >"$state/parts/${list##*/}"
  done
  local options=(-qq -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$state/parts"
    -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o APT::Sandbox::User=root)
  apt-get "${options[@]}" update
  apt-get "${options[@]}" source "${missing[@]}" >/dev/null
  for name in "${missing[@]}"; do mv "$name"-[0-9]*/ "$sources/$name"; done
  rm -rf "$state"
)

# build_sodium NAME CONFIGURE_ARGUMENT...: into $sources/sodium-NAME, by its own build, which has its hardening.
build_sodium() (
  local prefix=$sources/sodium-$1
  shift
  [[ ! -e $prefix/ready ]] || return 0
  echo "dev: building libsodium" >&2
  rm -rf "$prefix"
  mkdir -p "$prefix/work"
  cd "$prefix/work" || exit
  {
    # It refuses to build out of a tree that has been built in.
    [[ ! -e $sources/libsodium/config.status ]] || make -C "$sources/libsodium" distclean
    { [[ -e $sources/libsodium/configure ]] || autoreconf -fi "$sources/libsodium"; } &&
      "$sources/libsodium/configure" --prefix="$prefix" --disable-shared --disable-dependency-tracking "$@" &&
      make -C src -j "$(nproc)" install
  } >"$prefix/log" 2>&1 || { tail -n 30 "$prefix/log" >&2 && exit 1; }
  touch "$prefix/ready"
)

# print_notices FILE...: each under its name.
print_notices() {
  local file
  for file in "$@"; do
    printf '==== %s ====\n\n' "$(basename "$(dirname "$file")")/$(basename "$file")"
    cat "$file"
    echo
  done
}
