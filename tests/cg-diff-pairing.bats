#!/usr/bin/env bats
# Pairing, causes and baselines, on stored and hand-made profiles.

load helper
load diff

# The total's change, the sum of the rows' changes, and the sum of their sizes.
sums() {
	ask '[.total.Ir.delta, ([.rows[].self.Ir.delta | tonumber] | (., map(fabs)) | add // 0)] | join(" ")' "$@"
}

# pair NAME COMMAND...
pair() {
	"${@:2}" "$BUILDS/$1"/before* "$BUILDS/$1"/after*
}

# rows_between 'OBJECT;FILE;FUNCTION' 'OBJECT;FILE;FUNCTION': 0 if the two are paired, else 2.
rows_between() {
	local side object file name
	for side in 1 2; do
		IFS=';' read -r object file name <<<"${!side}"
		profile "$side" "ob=$object" "fl=$file" "fn=$name" '1 5'
	done
	ask '.rows | length' 1 2
}

@test "C: lookup calls hash once more" {
	same "$(sums "$C/before.out" "$C/after.out")" '41541 41541 41585'
	same "$(sums --exact "$C/before.out" "$C/after.out")" '41541 41541 711559'
	same "$(cause 0 "$C/before.out" "$C/after.out")" 'lookup>hash 1000 2000'
	same "$(jq -c '.causes[0].sites[0]' report.json)" '{"file":"/ci/job-202/proj/app.c","line":"29"}'
}

@test "C++: main's string copies are the cause, and malloc is none" {
	same "$(pair gxx sums)" '359932 359932 385240'
	same "$(pair clang sums)" '323080 323080 323102'
	for compiler in gxx clang; do
		same "$(pair $compiler ask '[.causes[:2][].caller.function]')" '["main","main"]'
		same "$(jq '[.causes[:5][].caller.function | select(test("malloc|free"))]' report.json)" '[]'
	done
}

@test "Rust: hashes make no difference" {
	same "$(pair rust-mangled sums)" '324 324 324'
	same "$(sums "$FIXTURES/cases/rustA.cg" "$FIXTURES/cases/rustB.cg")" '0 0 0'
}

@test "a larger environment shows in the loader alone" {
	same "$(pair environment ask '[.total.Ir.percent, (.objects[0] | .object, .self.Ir.delta)]')" \
		'["3.92","/usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2","49044"]'
	same "$(pair environment ask '[.total.Ir.delta, .causes]' --exclude-object 'ld-linux*')" '["0",[]]'
	same "$(pair environment ask '[.total.Ir.delta, .causes]' --root main --limit-each 1%)" '["0",[]]'
	same "$(jq -r .verdict report.json)" pass
}

@test "stripped and forked programs get a note" {
	has "$(pair stripped ask '.total.Ir.delta + .notes[0]')" '41541functions named by address cannot be paired'
	same "$(pair fork ask '[.total.Ir.before, .total.Ir.after, .causes[0].caller.function]')" \
		'["2002989","2183169","child"]'
	has "$(jq -r '.notes[0]' report.json)" --dump-before=fork
}

@test "what differs only by build is paired" {
	while read -r one; do
		read -r other
		same "$one: $(rows_between "$one" "$other")" "$one: 0"
	done <<'END'
/a/libstdc++.so.6.0.30;/a/x.c;f.isra.0
/b/libstdc++.so.6.0.33;/b/x.c;f.constprop.1.cold'2
/lib/libc-2.31.so;memmove-sse2.S;__memmove_sse2_unaligned_erms
/lib/libc.so.6;memmove-evex.S;__memcpy_evex_unaligned_erms
deps/bench-0123456789abcdef;a.rs;core[0123456789abcdef]::f::{closure#0}
deps/bench-fedcba9876543210;b.rs;core[fedcba9876543210]::f::{closure#1}
r;a.rs;_RNvNtCsjrHSEGnQ3l9_3std2rt5start
r;a.rs;_RNvNtCs1a2B3c4D5e6_3std2rt5start
app-old;m.c;main
app-new;m.c;main
p;m.cc;main::{lambda(int)#1}::operator()(int) const [clone .isra.0]
p;m.cc;main::{lambda(int)#2}::operator()(int) const
p;m.cc;_ZZ4mainENKUliE_clEi
p;m.cc;_ZZ4mainENKUliE0_clEi
p;m.cc;main::'lambda'(int)::operator()(int)
p;m.cc;main::'lambda0'(int)::operator()(int)
p;stl_vector.h;sum(int)
p;m.cc;sum(int)
;/a/t.php;{closure:/a/t.php:3-4}
;/b/t.php;{closure:/b/t.php:7-8}
END
}

@test "what is another function is not" {
	same "$(rows_between 'p;a.c;helper' 'p;b.c;helper')" 2
	same "$(rows_between 'p;a.h;helper' 'p;b.h;helper')" 2
	same "$(rows_between 'p;a.cc;f(int)' 'p;a.cc;f(long)')" 2
	same "$(rows_between 'liba.so;a.c;f' 'libb.so;a.c;f')" 2
	same "$(rows_between 'c;x.S;__strlen_avx2' 'c;x.S;__strnlen_avx2')" 2
	same "$(rows_between ';a.go;main.part' ';a.go;main.clone')" 2
	same "$(rows_between "p;a.c;it's" "p;a.c;it'll")" 2
}

@test "files of one name in different directories each find their own" {
	profile a fl=/1/util.c fn=f '1 1' fl=/1/x/util.c fn=f '1 20' fl=/1/y/util.c fn=f '1 300'
	profile b fl=/2/y/util.c fn=f '1 301' fl=/2/util.c fn=f '1 1' fl=/2/x/util.c fn=f '1 20'
	same "$(ask '[.rows[] | .file, .self.Ir.delta]' a b)" '["/2/y/util.c","1"]'
}

@test "caller marks are folded, and real apostrophes are not" {
	profile a fn=main '1 1' "fn=f'main" '1 2' "fn=f'2'f" '1 3' "fn=it's'main" '1 4'
	same "$(ask '[.rows[] | .function, .self.Ir.after]' --all a a)" '["f","5","it'\''s","4","main","1"]'
}

@test "--rename pairs what nothing else could" {
	profile a fn=old_f '1 5'
	profile b fn=new_f '1 5'
	same "$(sums --rename-function 's/^old/new/' a b)" '0 0 0'
}

@test "more calls and a slower callee are both causes" {
	profile a fn=main 'call f 10 100' 'call g 1 100' fn=g 'call f 10 100' fn=f '1 200'
	profile b fn=main 'call f 20 600' 'call g 1 300' fn=g 'call f 10 300' fn=f '1 900'
	same "$(ask '[.causes[] | .callee.function, .estimate.Ir]' a b)" '[null,"400","f","300"]'
}

@test "a renamed function does not hide a smaller, real change" {
	profile a fn=main 'call old 1 9000' 'call g 1 10' fn=old '1 9000' fn=g '1 10'
	profile b fn=main 'call new 1 9000' 'call g 1 50' fn=new '1 9000' fn=g '1 50'
	same "$(cause 0 a b)" 'g> 1 1'
}

@test "in a cycle with no marks, the cost of inner calls is not ranked" {
	profile a fn=main 'call a 1 300' fn=a '1 100' 'call b 10 9000' fn=b '1 200' 'call a 9 8000'
	profile b fn=main 'call a 1 400' fn=a '1 100' 'call b 10 19000' fn=b '1 300' 'call a 9 18000'
	same "$(ask '[.causes[] | .caller.function, .callee, .estimate.Ir]' a b)" '["b",null,"100"]'
}

@test "the cause is found at the end of a long chain or cycle" {
	chain() {
		awk -v last="$1" -v ring="$2" 'BEGIN { print "events: Ir"; n = 50000
			for (i = 0; i < n; i++) print "fn=f" i "\n1 1\ncfn=f" i + 1 "\ncalls=1 1\n1 " n - i - 1 + last
			print "fn=f" n "\n1 " last; if (ring) print "cfn=f0\ncalls=1 1\n1 1" }'
	}
	for ring in 0 1; do
		chain 1 $ring >a
		chain 8 $ring >b
		same "$(ask '[.causes[].caller.function]' a b)" '["f50000"]'
	done
}

@test "a baseline gives the report of its profile" {
	for before in "$C/before.out" "$BUILDS"/{gxx,clang,rust-mangled,fork}/before*; do
		cg-normalize --baseline "$before" >baseline.out
		run ! grep -E 'job-|^(cmd|pid):' baseline.out
		same "$(ask 'del(.notes, .causes[].sites)' baseline.out "${before/before/after}")" \
			"$(ask 'del(.notes, .causes[].sites)' "$before" "${before/before/after}")"
		cg-normalize --baseline baseline.out | cmp - baseline.out
	done
}

@test "two baselines differ only where functions changed" {
	cg-normalize --baseline "$C/before.out" >a
	cg-normalize --baseline "$C/after.out" >b
	has "$(cat a)" $'creator: callgrind-3.27.1\ndesc: I1 cache:'
	[ "$(diff a b | grep -c '^[<>]')" -lt 80 ]
	same "$(grep -A12 -x 'fn=fib' a)" "$(grep -A12 -x 'fn=fib' b)"
}

@test "a baseline keeps apart a file and its namesake in the build directory" {
	profile a fl=/src/m.rb fn=main '1 1' fl=m.rb fn=main '1 2'
	cg-normalize --baseline a >baseline.out
	same "$(sums baseline.out a)" '0 0 0'
}

@test "a baseline keeps a tree of stacks" {
	printf '%s\n' "main;f;it's 5" "main;g;it'd 7" 'main;f 1' | cg-import >a
	cg-normalize --baseline a >baseline.out
	same "$(cg-graph --folded baseline.out)" "$(cg-graph --folded a)"
	same "$(ask '[.rows[] | select(.function | startswith("it")) | .status]' --all baseline.out a)" '["same","same"]'
}

@test "objects pair when the version is in the name, and the loader across its renaming" {
	profile a ob=/l/libpython3.9.so.1.0 fn=f '1 1' ob=/l/ld-2.28.so fn=g '1 2' ob=/l/libx1.so fn=h '1 3'
	profile b ob=/l/libpython3.11.so.1.0 fn=f '1 1' ob=/l/ld-linux-x86-64.so.2 fn=g '1 2' ob=/l/libx2.so fn=h '1 3'
	same "$(ask '[.rows[].function]' a b)" '["h","h"]'
}
