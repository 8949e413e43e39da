#!/usr/bin/env bats
# perf script and folded stacks.

load helper
load import

@test "self and inclusive costs are those of perf report --children" {
	expected=$(awk '/\[\.\]/ { print $NF, $1, $2, $3 }' "$PERF/fp.report.txt" | sort)
	same "$(wc -l <<<"$expected")" 6
	for file in fp fp-fields fp-srcline; do
		actual=$(cg-import "$PERF/$file.txt" | cg-totals --inclusive --event samples |
			awk -F '\t' 'NR > 1 { print $9, $5 "%", $2 "%", $1 }' | sort)
		same "$actual" "$expected"
	done
	same "$(totals <"$PERF/fp.txt")" '{"cpu-clock":"44088176","samples":"22"}'
}

@test "each layout has its events, weighted by period" {
	same "$(totals <"$PERF/fp-fields.txt")" '{"samples":"22"}'
	same "$(totals <"$PERF/dwarf.txt")" '{"cpu-clock":"54108216","samples":"27"}'
	same "$(totals <"$PERF/nostack.txt")" '{"cpu-clock":"52104208","samples":"26"}'
	clock=$(($(grep -c cpu-clock "$PERF/two-events-spaces.txt") * 2004008))
	same "$(totals <"$PERF/two-events-spaces.txt")" \
		'{"page-faults:u":"55","cpu-clock:u":"'$clock'","samples":"5"}'
}

@test "any field of a header may be missing" {
	check() { same "$(printf '%s\n\t 11ac f (/a)\n\n' "$1" | totals)" "$2"; }
	check 'tmux: server 12/14 [003] U 5.25: 70 cycles:u: ' '{"cycles:u":"70","samples":"1"}'
	check 'tmux: server    12         70 cycles: ' '{"cycles":"70","samples":"1"}'
	check 'kworker/0:1    12 cycles: ' '{"cycles":"1","samples":"1"}'
	check 'app 12 5.25: cpu/event=0x3c,umask=0/: ' '{"cpu/event=0x3c,umask=0/":"1","samples":"1"}'
	check 'app    12         70 ' '{"period":"70","samples":"1"}'
	check 'my prog 2 31436 ' '{"samples":"1"}'
	check 'app ' '{"samples":"1"}'
	check '' '{"samples":"1"}'
}

@test "a frame is read from the right" {
	printf '%s\n' 'app 1 1.5: 1 cycles:' \
		$'\t 1 std::function<void (int)>::operator()(int) const+0x1f (/my app (deleted))' \
		$'\t 2 ([unknown])' $'\t 3 run ()' $'\t 4 add+0x0 (<report>)' '' >perf.txt
	same "$(cg-import perf.txt | cg-totals --inclusive --json |
		jq -r '.rows[] | "\(.function)|\(.object)"' | LC_ALL=C sort)" \
		"$(lines_of '[unknown]|[unknown]' 'add|./<report>' 'run|' \
			'std::function<void (int)>::operator()(int) const|/my app (deleted)')"
}

@test "fields after the frame, side records and comments are skipped" {
	printf '%s\n' '# ========' '# cmdline : perf record' \
		'  app 1 0.5: PERF_RECORD_COMM exec: app:1/1' \
		'  app 1 1.5: 7 cycles:      565227b311ac f+0x3 (/a) insn: 48 01 c2' '|5  x++;' \
		'app 1 2.5: 2 cycles:' $'\t 11ac f+0x3 (/a)' ' insn: 48 01 c2' >perf.txt
	same "$(costs <perf.txt)" 'f 9 9 0'
}

@test "an inlined frame is a function in its host's object" {
	cg-import "$PERF/inlined-srcline.txt" >perf.out
	same "$(cg-totals --inclusive --event samples --json perf.out | jq -r '.rows[] |
		select(.object == "/src/demo/w") | "\(.function) \(.self.samples) \(.inclusive.samples)"' |
		LC_ALL=C sort)" "$(lines_of '_start 0 8' 'leaf 0 3' 'main 0 8' 'spin 8 8' 'twice 0 3' 'walk 0 8')"
}

@test "source lines are kept" {
	same "$(cg-import "$PERF/fp-srcline.txt" | cg-inspect --jsonl --kind self | jq -sc '
		map(select(.source_file == "busy.c" and .positions.line == "6") | .values.samples | tonumber)
		| add')" 8
}

@test "tracepoints and probes count their hits" {
	same "$(totals <"$PERF/tracepoints.txt")" \
		'{"syscalls:sys_enter_write":"4","sched:sched_process_exit":"1","samples":"4"}'
	has "$(costs <"$PERF/tracepoints.txt")" 'syscalls:sys_enter_write 4 4 0'
	has "$(costs <"$PERF/probe.txt")" 'spin 3 3 0'
}

@test "tabs turned to blanks change nothing" {
	for file in fp fp-fields fp-srcline inlined-srcline; do
		same "$(expand "$PERF/$file.txt" | cg-import)" "$(cg-import "$PERF/$file.txt")"
	done
}

@test "a stray line anywhere in perf's text is an error with its number" {
	for file in fp fp-fields fp-srcline nostack; do
		for line in 2 3 4 5 6 7 8 9; do
			sed "${line}i Warning: lost 3 chunks!" "$PERF/$file.txt" >stray.txt
			fails_with "stray.txt:$line: syntax" cg-import stray.txt
		done
	done
}

@test "a sample that is cut short is an error, and --partial leaves it out" {
	head -n 10 "$PERF/fp.txt" >whole.txt
	start=$(wc -c <whole.txt) end=$(head -n 15 "$PERF/fp.txt" | wc -c)
	for ((size = start + 1; size < end - 1; size += 3)); do
		head -c $size "$PERF/fp.txt" >cut.txt
		fails_with ': truncated: the report ends' cg-import cut.txt
		same "$(cg-import --partial cut.txt 2>/dev/null)" "$(cg-import whole.txt)"
	done
}

@test "folded stacks are summed, and recursion counts once" {
	same "$(costs <"$FOLDED")" "$(lines_of 'eval 7 19 0' 'idle 1 1 0' 'main 0 66 0' \
		'next_token 42 42 0' 'parse 5 47 0' 'std::map<int, char>::at(int const&) 12 12 0')"
}

@test "cg-graph --folded gives the stacks back, merged and sorted" {
	lines_of "b;it's;f'2;(7) 3" "a;x'@12;a 2" 'a 1' "b;it's;f'2;(7) 4" "b;it'd 5" >stacks.txt
	same "$(cg-import stacks.txt | cg-graph --folded)" \
		"$(lines_of 'a 1' "a;x'@12;a 2" "b;it'd 5" "b;it's;f'2;(7) 7")"
}

@test "a frame that the format cannot hold gets a name that it can" {
	same "$(lines_of '# a comment 5' ' a ; ;b; 2' | costs)" "$(lines_of '[unknown] 2 2 0' 'a 0 2 0' 'b 0 2 0')"
}

@test "a stack has one name in every file, so imports sum and merge" {
	lines_of 'a;b;a 1' 'c;b 2' >one.txt
	lines_of 'c;b 4' 'b 8' 'a;b;a 16' >two.txt
	cg-import one.txt >one.out
	cg-import two.txt >two.out
	cat one.txt two.txt | cg-import | cg-normalize --merge >both.out
	same "$(cg-normalize --merge one.out two.out | grep -v '^desc: Run')" "$(grep -v '^desc: Run' both.out)"
	has "$(cat both.out)" 'desc: Stacks: complete'
	# Stored baselines hold these digits, so they must never change.
	has "$(cat one.out)" "a'@79bcbe477a0edf8e"
}

@test "counts are exact up to 2^64-1, and sums beyond" {
	lines_of 'a;b 18446744073709551615' 'a;b 18446744073709551615' >big.txt
	same "$(cg-import big.txt | cg-totals --sum)" 36893488147419103230
	lines_of 'a;b 1' 'a;b 18446744073709551616' >big.txt
	fails_with 'big.txt:2: resource' cg-import big.txt
	for count in 1,5 .5 1.5.2 -1 x ''; do
		lines_of 'a;b 1' "a;b $count" >bad.txt
		fails_with 'bad.txt:2: syntax' cg-import bad.txt
	done
}

@test "a stack may be hundreds of thousands of frames deep" {
	{ seq 300000 | paste -sd ';' | tr -d '\n' && echo ' 7'; } >deep.txt
	same "$(cg-import deep.txt | cg-totals --sum)" 7
}

@test "every sample of a long text is counted" {
	"$ROOT/tests/bench/make-perf-text" long.txt 3
	same "$(cg-import long.txt | cg-totals --sum --event all)" \
		"$(awk '/cycles:P:/ { sum += $(NF - 1); n++ } END { printf "%.0f\t%d", sum, n }' long.txt)"
}

@test "frames at ever new addresses are all counted" {
	seq 400000 | sed 's|.*|app 1 1.5: 2 cycles: & compiled+0x1 (/tmp/perf-1.map)|' >jit.txt
	same "$(costs <jit.txt)" 'compiled 800000 800000 0'
}

@test "fractions are exact, in the largest unit that makes them whole" {
	same "$(lines_of 'a;b 3.0' 'a;c 2.' | totals)" '{"samples":"5"}'
	same "$(lines_of 'a;b 3.0' 'a;c 1.5' | costs)" "$(lines_of 'a 0 4500 0' 'b 3000 3000 0' 'c 1500 1500 0')"
	same "$(lines_of 'a 2' 'b 0.25' 'a 0.0001' | totals)" '{"microsamples":"2250100"}'
	same "$(echo 'a;b 0.30000000000000004' | totals)" '{"attosamples":"300000000000000040"}'
	for count in 0.0000000000000000001 18446744073709552.5; do
		lines_of 'a;b 1' "a;b $count" >long.txt
		fails_with 'long.txt:2: resource: the counts have too many digits' cg-import long.txt
	done
	lines_of 'a;b 18446744073709552' 'a;b 0.5' >long.txt
	fails_with 'long.txt:2: resource' cg-import long.txt
}

@test "two counts on every line are refused, unless --from says that one is a name" {
	lines_of 'main;load 10 12' 'main;save 0.5 7' >two.txt
	fails_with 'every line ends in two counts' cg-import two.txt
	has "$(costs --from folded <two.txt)" 'load 10 12 12 0'
	echo 'main 1' >>two.txt
	same "$(totals <two.txt)" '{"samples":"20"}'
}

@test "perf's commands and pids are not taken for folded stacks and their counts" {
	printf '%16s %5d \n' app 8276 app 8276 >pids.txt
	fails_with '--from names the format' cg-import pids.txt
	sed 's/$/\r/' pids.txt >crlf.txt
	fails_with '--from names the format' cg-import crlf.txt
	printf '[%03d] %10d \n' 0 5000 1 5000 >periods.txt
	fails_with '--from names the format' cg-import periods.txt
	same "$(printf ' app 3\r\n' | cg-import --json | jq -r .total.samples)" 3
}

@test "a frame named like Callgrind's mark is no repeated call" {
	printf "a;g'2 3\n" | cg-import >stacks.out
	same "$(cg-calls --json stacks.out | jq -c '.calls[] | [.callee.function, .inclusive[], .repeated]')" "[\"g'2\",\"3\",null]"
}
