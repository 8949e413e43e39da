#!/usr/bin/env bats
# Regressions planted in a real program, and runs that went wrong, under the real Valgrind.

load helper
load diff

# build DIRECTORY [MACRO]
build() {
	mkdir "$1"
	cp "$FIXTURES/regressions/planted.c" "$1"
	(cd "$1" && gcc -O2 -g "-D${2:-NOTHING}" -o bench planted.c)
}

# record DIRECTORY [MACRO]
record() {
	build "$@"
	(cd "$1" && valgrind -q --tool=callgrind --callgrind-out-file=profile ./bench)
}

setup_file() {
	record "$BATS_FILE_TMPDIR/base"
}

first_cause() {
	record changed "$1"
	cause 0 "$BATS_FILE_TMPDIR/base/profile" changed/profile
}

@test "a slower loop body, in a function with many callers" {
	same "$(first_cause SLOWER_LOOP)" 'checksum> 1788 1788'
}

@test "an extra allocation" {
	[[ $(first_cause EXTRA_ALLOCATION) =~ ^'record>'(malloc|free)' 0 632'$ ]]
}

@test "a lost inlining" {
	same "$(first_cause LOST_INLINING)" 'scramble>mix 0 5000'
}

@test "one more call at the end of a chain" {
	same "$(first_cause DEEP_CALL)" 'level4>record 300 600'
}

@test "a new call under recursion" {
	same "$(first_cause UNDER_RECURSION)" 'walk>pad 0 511'
}

@test "deeper recursion" {
	same "$(first_cause DEEPER_RECURSION)" 'walk>walk 510 1022'
}

@test "one more call inside a cycle" {
	same "$(first_cause IN_CYCLE)" 'product>factor 62 1364'
}

@test "a regression beside an improvement" {
	same "$(first_cause MIXED)" 'checksum> 1788 1788'
	same "$(jq -r '[.causes[] | select(.estimate.Ir | tonumber < 0)][0].caller.function' report.json)" pad
}

@test "a baseline is the same from any checkout, passes a rebuild and fails a regression" {
	record job1
	record job2
	record job3 DEEP_CALL
	cg-normalize --baseline job1/profile >baseline.out
	same "$(cg-normalize --baseline job2/profile | grep -E '^[a-z]+[:=]' | grep -vE '^(totals|calls)')" \
		"$(grep -E '^[a-z]+[:=]' baseline.out | grep -vE '^(totals|calls)')"
	run -0 cg-diff --limit 2% baseline.out job2/profile
	run -1 cg-diff --limit 2% baseline.out job3/profile
}

@test "with a dump before fork, the parent's work counts once and needs no note" {
	cat >fork.c <<-'END'
		#include <sys/wait.h>
		#include <unistd.h>
		volatile int sink;
		__attribute__((noinline)) void prepare(void) { while (sink < 99999) sink++; }
		int main(void) { prepare(); return fork() ? wait(0) < 0 : 0; }
	END
	gcc -O1 -g -o fork fork.c
	mkdir once twice
	valgrind -q --tool=callgrind --dump-before=fork --callgrind-out-file=once/%p ./fork
	valgrind -q --tool=callgrind --callgrind-out-file=twice/%p ./fork
	same "$(ask '.notes' once once)" '[]'
	same "$(ask '[.total.Ir.percent, (.notes | length)]' --function prepare once twice)" '["100.00",1]'
}

# workers DIRECTORY VALGRIND-OPTIONS MODE WORK COUNT
workers() {
	[ -e workers ] || gcc -O1 -g -pthread -o workers "$FIXTURES/builds/workers.c"
	mkdir "$1"
	ulimit -c 0
	# shellcheck disable=SC2086 # the options are words
	valgrind -q --tool=callgrind --callgrind-out-file="$1/out.%p" $2 ./workers "${@:3}" || true
}

@test "children that were recorded properly compare, however many there are" {
	workers two --dump-before=fork fork 400000 2
	workers four --dump-before=fork fork 400000 4
	workers slower --dump-before=fork fork 600000 2
	workers undumped '' fork 400000 2
	gives 0 two four --limit 2%
	gives 1 four slower --limit 2%
	refuses 'repeats its parent' undumped two
}

@test "a crash, and an early exit, do not pass as an improvement" {
	workers whole '' call 400000 4
	workers crashed '' abort 400000 4
	workers failed '' exit 400000 4
	refuses 'never reached exit' whole crashed
	refuses 'called exit where main used to return' whole failed
	gives 0 whole failed --limit 2% --limit-fall 75%
	cg-record --status 1 --output expected ./workers exit 400000 4
	gives 0 whole expected --limit 2%
}

@test "threads count for the root that starts them, in one file or in one each" {
	workers two '' thread 400000 2
	workers four --separate-threads=yes thread 400000 4
	workers slower --separate-threads=yes thread 500000 4
	gives 0 two four --limit 2% --root main
	gives 1 two slower --limit 2% --root main
	refuses 'threads are missing' four/*-01 slower/*-01
	same "$(cg-totals --sum four 2>&1 >/dev/null)" ''
}

@test "--toggle-collect compares" {
	workers one --toggle-collect=work call 400000 1
	workers four --toggle-collect=work call 400000 4
	gives 0 one four --limit 1%
}
