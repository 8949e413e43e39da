#!/usr/bin/env bats
# Builds and installs copies of the project, outside the checkout, as its users would.

load helper

# Nothing carries over from the make that runs the tests.
plain_make() {
	env -u MAKEFLAGS -u MAKELEVEL -u CPPFLAGS -u LDFLAGS -u PREFIX -u DESTDIR CFLAGS=-O0 \
		make -s -j2 "$@"
}

setup_file() {
	[ -z "${SANITIZED:-}" ] || return 0
	cd "$BATS_FILE_TMPDIR" || return
	plain_make -C "$ROOT" dist BUILD="$PWD/dist"
	tar -xzf dist/cg-*.tar.gz
	mv cg-* source
	export SOURCE=$PWD/source INSTALLED=$PWD/installed
	plain_make -C source install PREFIX="$INSTALLED"
}

setup() {
	[ -z "${SANITIZED:-}" ] || skip 'these make builds of their own'
	cd "$BATS_TEST_TMPDIR" || return
	cp "$FIXTURES"/pairs/c/{before,after}.out .
}

files_in() {
	(cd "$1" && find . ! -type d | cut -c3- | sort)
}

# finds_the_regression BINDIR
finds_the_regression() {
	run -1 env -i "$1/cg-diff" --json --limit 2% before.out after.out
	same "$(jq -r '[.total.Ir.percent, .causes[0].callee.function] | join(" ")' <<<"$output")" '3.32 hash'
	gzip -c before.out >before.gz
	same "$(env -i "$1/cg-totals" --sum before.gz)" 1251821
}

# links_the_example PREFIX
links_the_example() {
	local flags
	mandoc -Tascii "$1/share/man/man3/libcg.3" | sed 's/.\x08//g' |
		sed -n '/^EXAMPLES/,/Build it/p' | sed -n '/#include/,$p' | sed '$d' >sites.c
	read -ra flags < <(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs libcg)
	cc -std=c11 -Wall -Wextra -Wpedantic -Werror -o sites sites.c "${flags[@]}"
	./sites after.out >sites.txt
	has "$(cat sites.txt)" 'app.c:29: lookup calls hash, 1000 times'
	same "$(wc -l <sites.txt)" "$(grep -c '^calls=' after.out)"
	head -n 1000 after.out >cut.out
	fails_with truncated ./sites cut.out
}

@test "the tarball installs tools that work and a library that links" {
	finds_the_regression "$INSTALLED/bin"
	links_the_example "$INSTALLED"
}

@test "so does a git clone, which building leaves clean" {
	[ -e "$ROOT/.git" ] || skip 'not a git checkout'
	git clone -q "$ROOT" clone
	plain_make -C clone install PREFIX="$PWD/prefix"
	same "$(git -C clone status --porcelain)" ''
	rm -rf clone
	finds_the_regression prefix/bin
	links_the_example "$PWD/prefix"
}

@test "the tarball, the tools and pkg-config give one version" {
	version=$(PKG_CONFIG_PATH=$INSTALLED/lib/pkgconfig pkg-config --modversion libcg)
	same "$("$INSTALLED/bin/cg-totals" --version)" "cg-totals $version"
	same "$(tar -tzf "$BATS_FILE_TMPDIR/dist/cg-$version.tar.gz" | cut -d/ -f1 | uniq)" "cg-$version"
}

@test "an unpacked tarball makes the same tarball" {
	plain_make -C "$SOURCE" dist
	cmp "$SOURCE"/build/cg-*.tar.gz "$BATS_FILE_TMPDIR"/dist/cg-*.tar.gz
}

@test "install stages everything under DESTDIR, and uninstall removes just that" {
	mkdir -p 'the stage/opt/cg/bin'
	touch 'the stage/opt/cg/bin/cg-other'
	(umask 077 && plain_make -C "$SOURCE" install DESTDIR="$PWD/the stage" PREFIX=/opt/cg)
	expected=(bin/cg-other include/cg.h lib/libcg.a lib/pkgconfig/libcg.pc)
	expected+=(share/man/man3/libcg.3 share/man/man5/cg.5 share/man/man7/cg.7)
	for program in "$SOURCE"/build/bin/*; do
		tool=${program##*/}
		expected+=("bin/$tool" "share/man/man1/$tool.1" "share/bash-completion/completions/$tool")
	done
	same "$(files_in 'the stage')" "$(printf 'opt/cg/%s\n' "${expected[@]}" | sort)"
	same "$(find 'the stage/opt/cg' ! -perm -o=r ! -name cg-other)" ''
	same "$(PKG_CONFIG_PATH='the stage/opt/cg/lib/pkgconfig' pkg-config --variable=libdir libcg)" /opt/cg/lib

	plain_make -C "$SOURCE" uninstall DESTDIR="$PWD/the stage" PREFIX=/opt/cg
	same "$(files_in 'the stage')" opt/cg/bin/cg-other
}

@test "CC, CFLAGS and LDFLAGS reach each command, and changing them rebuilds" {
	plain_make -C "$SOURCE" -n CC='cc -DMY_CC' CFLAGS="-DMY_CFLAG='x y'" LDFLAGS=-Lmine >commands
	same "$(grep -c '^cc -DMY_CC .*-DMY_CFLAG.* -c ' commands)" "$(find "$SOURCE"/{lib,cmd} -name '*.c' ! -name inflate_zlib.c | wc -l)"
	same "$(grep -c '^cc -DMY_CC .*-DMY_CFLAG.*-Lmine -o ' commands)" "$(files_in "$INSTALLED/bin" | wc -l)"

	object=$PWD/build/obj/lib/base/text.o
	compile() {
		plain_make -C "$SOURCE" --no-silent V=1 BUILD="$PWD/build" "$@" "$object"
	}
	has "$(compile)" lib/base/text.c
	lacks "$(compile)" lib/base/text.c
	has "$(compile CFLAGS="-DMY_CFLAG='x y'")" lib/base/text.c
}

@test "static tools need no other file" {
	plain_make -C "$SOURCE" static
	same "$(files_in "$SOURCE/build/static")" "$(files_in "$INSTALLED/bin")"
	run -0 readelf --program-headers "$SOURCE"/build/static/*
	lacks "$output" INTERP
	finds_the_regression "$SOURCE/build/static"
}

@test "the demo shows a regression, and succeeds" {
	run -0 plain_make -C "$SOURCE" demo
	has "$output" 'FAIL  1 of 2'
	has "$output" 'count.c:44'
}

# A system with no pkg-config, whose package manager only takes notes and supplies that.
pretend_bare_system() {
	mkdir bin
	cat >bin/apt-get <<-EOF
		#!/bin/sh
		echo "\$*" >>"$PWD/apt.log"
		sleep 0.2
		case "\$*" in *install*) ln -s "$(command -v pkg-config)" "$PWD/bin/late-pkg-config" ;; esac
	EOF
	printf '#!/bin/sh\necho installed=gcc\n' >bin/dpkg-query
	printf '#!/bin/sh\nexec "$@"\n' >bin/sudo
	chmod +x bin/*
	PATH=$PWD/bin:$PATH
	export PKG_CONFIG=late-pkg-config
}

@test "plain make installs nothing, and says what is missing" {
	pretend_bare_system
	fails_with 'pkg-config is missing' plain_make -C "$SOURCE"
	[ ! -e apt.log ]
	unset PKG_CONFIG
	PKG_CONFIG_LIBDIR=$PWD PKG_CONFIG_PATH='' fails_with 'libbsd is missing' plain_make -C "$SOURCE"
}

@test "make deps installs what its goal lacks before that starts, even in parallel" {
	pretend_bare_system
	run -0 plain_make -C "$SOURCE" demo deps
	has "$output" 'FAIL  1 of 2'
	has "$(cat apt.log)" libbsd-dev
	lacks "$(cat apt.log)" gcc
	lacks "$(cat apt.log)" bats
	rm bin/late-pkg-config
	plain_make -C "$SOURCE" deps
	has "$(cat apt.log)" bats
}

# offered TOOL WORD...: the completions of the last word.
offered() {
	local COMP_WORDS=("$INSTALLED/bin/$1" "${@:2}") COMP_CWORD=$(($# - 1)) COMPREPLY function
	# shellcheck source=/dev/null
	source "$INSTALLED/share/bash-completion/completions/$1"
	function=$(complete -p "$1" | sed 's/.*-F \([^ ]*\).*/\1/')
	"$function" "${COMP_WORDS[0]}" "${COMP_WORDS[COMP_CWORD]#=}" "${COMP_WORDS[COMP_CWORD - 1]}" || true
	echo "${COMPREPLY[*]}"
}

@test "bash completes every option of every tool" {
	for tool in $(files_in "$INSTALLED/bin"); do
		options=$("$INSTALLED/bin/$tool" --help | sed '/^Examples/q' | grep -E '^ +-' | cut -c7- | sed 's/[ [].*//')
		has "$options" --version
		same "$(offered "$tool" --)" "$(xargs <<<"$options")"
	done
}

@test "bash completes an option's choices, and leaves operands to the shell" {
	same "$(offered cg-totals --incl)" --inclusive
	same "$(offered cg-totals --by f)" 'function file'
	same "$(offered cg-totals -b th)" thread
	same "$(offered cg-totals --by = l)" line
	same "$(offered cg-totals --by =)" 'function file object line instr part thread process input'
	same "$(offered cg-totals --sort '')" 'self inclusive calls name'
	same "$(offered cg-totals --top '')" ''
	same "$(offered cg-totals --sum '')" ''
}
