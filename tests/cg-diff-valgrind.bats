#!/usr/bin/env bats
# Regressions planted in a real program, and the manual's recipe, under the real Valgrind.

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

@test "the recipe in cg-diff(1) passes a rebuild and fails a regression" {
	sed -n '/^#!\/bin\/sh/,/^fi$/{s/\\e/\\/;p}' "$ROOT/man/cg-diff.1" >gate.sh
	build job1
	build job2
	build job3 DEEP_CALL
	(cd job1 && sh ../gate.sh record ./bench)
	(cd job2 && NOISE=12345 sh ../gate.sh record ./bench)
	cmp job1/baseline.out job2/baseline.out

	cp job1/baseline.out job3
	cd job2
	run -0 sh ../gate.sh check ./bench
	has "$(head -1 summary.md)" PASS
	cd ../job3
	run -1 sh ../gate.sh check ./bench
	has "$(head -1 summary.md)" FAIL
	has "$(grep -A2 '^| Cause' summary.md)" '300 → 600 calls'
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
