# Loaded by every suite. Tests run in a scratch directory, with the built tools first in PATH.

bats_require_minimum_version 1.5.0

ROOT=$(cd "$BATS_TEST_DIRNAME/.." && pwd)
BUILD=${BUILD:-$ROOT/build}
FIXTURES=$ROOT/fixtures
PATH=$BUILD/bin:$PATH
export ROOT BUILD FIXTURES

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# same ACTUAL EXPECTED
same() {
	[ "$1" = "$2" ] && return
	printf 'expected: %s\nactual:   %s\n' "$2" "$1" >&2
	return 1
}

# has TEXT PIECE
has() {
	[[ $1 == *"$2"* ]] && return
	printf 'expected to find: %s\nin: %s\n' "$2" "$1" >&2
	return 1
}

# lacks TEXT PIECE
lacks() {
	[[ $1 != *"$2"* ]] && return
	printf 'expected not to find: %s\nin: %s\n' "$2" "$1" >&2
	return 1
}

# fails_with MESSAGE COMMAND...: status 2, with the message on standard error.
fails_with() {
	local message=$1
	shift
	run -2 --separate-stderr "$@"
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" "$message"
}

# Standard input is JSON that holds no bare number.
no_bare_numbers() {
	same "$(jq -sc '[length > 0, ([.. | numbers] | length)]')" '[true,0]'
}

# on_terminal COLUMNS COMMAND: what a shell command shows on a terminal that wide.
on_terminal() {
	TERM=xterm script -qec "stty cols $1 rows 50; $2" /dev/null </dev/null | tr -d '\r'
}
