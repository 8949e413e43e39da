#!/usr/bin/env bats
# Real profiles, against an independent reader's figures. CORPUS may name a larger folder.

load helper

CORPUS=${CORPUS:-$FIXTURES/corpus}

whole_profiles() {
	awk -v folder="$CORPUS" 'NR > 1 && $3 != "truncated" { print folder "/" $1 }' "$CORPUS/EXPECTED.tsv"
}

# The records of some files, less the input lines on which they stand.
records() {
	cg-inspect "$@" | cut -f 1,3-
}

@test "totals and counts are as expected" {
	for file in $(whole_profiles); do
		printf '"%s"\n' "${file#"$CORPUS"/}"
		cg-totals --json "$file"
		cg-inspect --json --summary "$file"
		cg-totals --json --inclusive "$file"
	done >documents
	jq -nr 'def sum(f): [f | tonumber] | add // 0;
		inputs as $file | input as $totals | input.parts as $parts | input as $graph |
		[$file, $totals.events[0], $totals.total[], ($parts, $totals.rows | length),
		 sum($parts[].counts.self), sum($parts[].counts.call),
		 sum($parts[].counts | .jump, .branch), sum($graph.rows[].calls)] | @tsv' documents >actual
	tail -n +2 "$CORPUS/EXPECTED.tsv" | grep -v $'\ttruncated\t' | cut -f 1-9 | diff - actual
	grep -v '^"' documents | no_bare_numbers
}

@test "truncated files are refused, and read under --partial" {
	files=$(awk '$3 == "truncated" { print $1 }' "$CORPUS/EXPECTED.tsv")
	[ -n "$files" ]
	for file in $files; do
		for tool in cg-totals cg-inspect cg-normalize; do
			fails_with ': truncated: ' "$tool" "$CORPUS/$file"
			"$tool" --partial "$CORPUS/$file" >"$tool.out" 2>warnings
			has "$(<warnings)" warning
		done
		[ "$(cg-totals --sum cg-normalize.out)" -gt 0 ]
	done
}

@test "a compressed profile has the records of its uncompressed twin" {
	for twin in "$CORPUS"/callgrind/*-nocompress.out; do
		compressed=${twin%-nocompress.out}.out
		[ -e "$compressed" ] || compressed=${twin%-nocompress.out}-default.out
		records "$compressed" | sort >one
		records "$twin" | sort >other
		[ "$(wc -l <one)" -gt 100 ]
		diff one other
	done
}

@test "normalizing keeps every record, and changes nothing the second time" {
	for file in $(whole_profiles); do
		cg-normalize "$file" >once
		cg-normalize once 2>&1 | cmp - once
		diff <(records "$file") <(records once)
	done
}

@test "merging keeps every function's costs, and changes nothing the second time" {
	for file in $(whole_profiles); do
		cg-normalize --merge "$file" >once
		cg-normalize --merge once | cmp - once
		diff <(cg-totals --inclusive --event all "$file" | sed 's/cycle [0-9]*//g' | sort) \
			<(cg-totals --inclusive --event all once | sed 's/cycle [0-9]*//g' | sort)
	done
}

# The rows of callgrind_annotate that are not all zeros, which it may also write as dots.
annotated() {
	local -x LC_ALL=C

	callgrind_annotate --auto=no --threshold=100 --show-percs=no "$1" 2>complaints |
		sed -n '/file:function/,$p' | tr -s ' ' | grep -aE '^ ?[-0-9, .]*[1-9][-0-9, .]* [^-0-9, .]' |
		sed 's/ \[[^]]*\]$//; s/^ //; s/ \. / 0 /g; s/ \. / 0 /g' | sort
}

@test "callgrind_annotate finds the same self costs after normalizing" {
	compared=0
	for file in $(whole_profiles); do
		annotated "$file" >before
		# It reads only some producers' files, and does not expand nested ids.
		[[ -s before && ! -s complaints && $file != *-mangled.out ]] || continue
		cg-normalize "$file" >normal
		annotated normal | diff before - || { echo "in $file" && false; }
		compared=$((compared + 1))
	done
	[ "$compared" -ge 20 ]
}

@test "no inclusive cost is under the self cost, or over the total" {
	for file in $(whole_profiles | grep /callgrind/); do
		cg-totals --inclusive --json "$file"
		cg-totals --inclusive --json --fold "$file"
	done >documents
	same "$(jq -c '(.total.Ir | tonumber) as $total | .rows[] |
		select((.inclusive.Ir | tonumber) as $cost | $cost > $total or $cost < (.self.Ir | tonumber))' \
		documents)" ''
}

@test "a program's own profile, made with Valgrind" {
	cat >app.c <<-'EOF'
		static int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
		int main(int argc, char **argv) { return fib(8 + 2 * argc) == 0; }
	EOF
	cc -gdwarf-4 -O0 -o app app.c
	record=(valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes --toggle-collect=main)
	"${record[@]}" --callgrind-out-file=before.out ./app
	"${record[@]}" --callgrind-out-file=after.out ./app more

	total=$(sed -n 's/^totals: //p' before.out)
	same "$(cg-totals --sum before.out)" "$total"
	same "$(cg-totals --sum --inclusive --function main before.out)" "$total"
	same "$(cg-totals --inclusive --fold --json --function fib before.out | jq -r '.rows[].calls')" 177
	same "$(cg-inspect --jsonl --kind call --function main before.out |
		jq -r '"\(.positions.line) \(.target.function) \(.target.positions.line) \(.count)"')" '2 fib 1 1'
	cg-normalize --output normal.out before.out
	run -0 cg-diff --limit 0 before.out normal.out
	run -1 --separate-stderr cg-diff --json --limit 2% normal.out after.out
	same "$(jq -r '.verdict, .rows[0].function' <<<"$output")" $'fail\nfib'
}
