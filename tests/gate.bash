# A git repository with a small program and a suite, for the tests of cg-gate.

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1
export GIT_{AUTHOR,COMMITTER}_NAME=test GIT_{AUTHOR,COMMITTER}_EMAIL=test@example.org

commit() {
	git add -A
	git commit -qm "${1:-A change}"
}

# Valgrind starts a static program sooner.
write_project() {
	cp "$FIXTURES/record/bench.c" .
	printf 'bench: bench.c\n\tcc -g -static -o bench bench.c\n' >Makefile
	printf 'build = make bench\n\n[parse]\nrun = ./bench parse\n\n[print]\nrun = ./bench print\n' >cg-gate.ini
}

setup() {
	mkdir "$BATS_TEST_TMPDIR"/{tmp,project}
	export TMPDIR=$BATS_TEST_TMPDIR/tmp
	unset MAKEFLAGS MAKELEVEL
	cd "$BATS_TEST_TMPDIR/project" || return
	git init -qb main
	write_project
	echo /bench >.gitignore
	commit First
}

teardown() {
	same "$(ls -A "$TMPDIR")" ''
}

# parse_steps N [FILE]: parse starts with 100.
parse_steps() {
	sed -i "14s/i < [0-9]*/i < $1/" "${2:-bench.c}"
}

# gate STATUS ARGUMENT...: runs cg-gate check, and sets `rows` to each benchmark's name and outcome.
gate() {
	local expected=$1
	shift
	run "-$expected" --separate-stderr cg-gate check --json "$@"
	# shellcheck disable=SC2034,SC2154 # the tests use one, and bats sets the other
	rows=$(jq -r '[.benchmarks[] | "\(.name):\(.verdict // .status)"] | sort | join(" ")' <<<"$output")
}
