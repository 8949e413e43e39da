#!/usr/bin/env bats
# The one byte source, under the reader and under cg-import. RUNNER is as in lib.bats.

load helper

@test "members that are split, cut, damaged or padded" {
	${RUNNER:-} "$BUILD/tests/test_source"
}

@test "gzip and zstd give the plain result, in members and with padding" {
	profile=$FIXTURES/pairs/c/before.out
	cg-normalize "$profile" >plain
	for pack in gzip zstd; do
		{ head -c 5000 "$profile" | $pack && tail -c +5001 "$profile" | $pack; } >members
		{ cat members && head -c 512 /dev/zero; } | cg-normalize | cmp - plain
		same "$({ echo 'a;b 1' | $pack && echo 'a;c 2' | $pack; } | cg-import | cg-totals --sum)" 3
	done
}

@test "text after compressed data is an error, not a loss" {
	for pack in gzip zstd; do
		{ echo 'a;b 1' | $pack && echo 'a;c 2'; } >mixed
		fails_with "something else follows the $pack data" cg-import mixed
	done
}

@test "a zstd window past the limit is refused, with the way round" {
	zstd --long=28 <"$FIXTURES/cases/inline.cg" >long
	fails_with '128 MiB; pipe it through zstd -dc --long=31' cg-totals long
}
