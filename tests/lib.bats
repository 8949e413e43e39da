#!/usr/bin/env bats
# The library's own tests, in tests/lib. RUNNER names an emulator for a cross build.

load helper

lib_test() {
	# shellcheck disable=SC2086 # it may have arguments
	timeout 300 ${RUNNER:-} "$BUILD/tests/test_$1" "${@:2}"
}

@test "numbers are written as printf writes them" {
	lib_test number
}

# scanner_test VERSION
scanner_test() {
	local result=0
	lib_test vector "$1" || result=$?
	[ "$result" -ne 77 ] || skip "this processor cannot run it"
	same "$result" 0
}

@test "the portable scanner finds the right fields" {
	scanner_test portable
}

@test "the AVX2 scanner finds the right fields" {
	scanner_test avx2
}

@test "the AVX-512 scanner finds the right fields and marks" {
	scanner_test avx512
}

@test "any spelling, block size and number of jobs give the same records and errors" {
	printf 'creator: xdebug 3\nevents: Ir\n1 5\n1 12\n ==== NEW PROFILING FILE\nevents: Ir\n' >indented
	lib_test reader "$FIXTURES"/corpus/{xdebug/{append,killed-then-append}.out,gopprof/cpu.out} \
		"$FIXTURES"/corpus/{python/yappi.out,callgrind/vg319-{clientreq,fn-after-fi}.out} indented
}

@test "no cut that loses a record passes, plain or in gzip" {
	{ head -n 40 "$FIXTURES/corpus/cachegrind/vg319-cg_diff.out" && echo 'summary: 1'; } >short
	lib_test cuts "$FIXTURES"/corpus/{callgrind/vg319-{toggle-jumps,cxx}.out,xdebug/plain.out} \
		"$FIXTURES/corpus/xtree/vg319-memcheck-full.kcg" short
}

@test "sums are exact, merging is associative, and a profile has no difference from itself" {
	lib_test sums
}

@test "inclusive costs are those of a simulated run, folded or not" {
	lib_test graph
}

@test "each allocation, read and write can fail, with a clean error and no leak" {
	[ -z "${RUNNER:-}" ] || skip "in a static program, the C library's own allocations would count"
	cat >odd.cg <<-'EOF'
		cmd: ./app one
		two
		desc: I1 cache: 32768 B
		event: Cyc = Ir + 10 Bcm
		events: Ir Bcm
		fl=(18446744073709551615) a.c
		fn=(1) f::{lambda()#2}
		1 10 1
		cfn=(2) (1)'2
		calls=1 1
		2 5
		jcnd=1/2 3
		4
		fn=(2)
		1 5
		cfn=g [1/2]
		calls=1 1
		2 1
		fn=g
		1 1
	EOF
	{ printf 'desc: Stacks: complete\nevents: Ir\n' && printf "fn=f'@%x\n1 1\n" {1..300}; } >stacks.cg
	gzip -c "$FIXTURES/corpus/callgrind/vg319-cxx.out" >packed
	sed 's/a\.c/moved\/a.c/; s/#2/#3/; s/^calls=1/calls=2/; s/^1 5$/1 50/' odd.cg >changed.cg
	lib_test failures odd.cg changed.cg "$FIXTURES/cases/mutual.cg" stacks.cg \
		"$FIXTURES/corpus/callgrind/vg319-cxx-O2-toggle.out" packed "$FIXTURES"/cases/rust{A,B}.cg
}

@test "a tree of stacks keeps every exact figure of a simulated run" {
	lib_test tree
}
