#!/usr/bin/env bats
# gprof and Ruby.

load helper
load import

# agrees REPORT: each row of its flat table has the calls that it states, and times that round to
# the stated ones. Calls are compared only where there is no call graph to add recursive ones.
agrees() {
	cg-import "$1" | cg-totals --inclusive >totals.tsv
	awk -v graph="$(grep -c '^index' "$1")" '
	function near(actual, stated, step) {
		return actual >= stated - step * 0.501 - 1 && actual <= stated + step * 0.501 + 1
	}
	NR == FNR { split($0, f, "\t"); self[f[9]] = f[1]; total[f[9]] = f[4]; calls[f[9]] = f[6]; next }
	/^ *[0-9.]+ +[0-9.]+ +[0-9.]+ +[0-9]+ +[0-9.]+ +[0-9.]+ / {
		name = $0
		sub(/^[ 0-9.]+/, "", name); sub(/( <cycle 1>)? [[(][0-9]+[])]$/, "", name); sub(/ \(busy.c.*/, "", name)
		rows++
		if (!(name in self) || !near(self[name], $3 * 1e6, 1e4) ||
		    !near(self[name], $4 * $5 * 1e3, $4 * 10) ||
		    (!graph && (calls[name] != $4 || !near(total[name], $4 * $6 * 1e3, $4 * 10))))
			wrong = wrong "\n" $0
	}
	END { if (wrong || !rows) { print rows " rows; wrong:" wrong; exit 1 } }' totals.tsv "$1"
}

@test "flat tables keep their self times, calls and times per call" {
	for report in "$GPROF"/c-{brief,flat,full,lines,notime,traditional,zero}.txt \
		"$GPROF"/{cxx-brief,excluded}.txt "$RUBY/profile-rb.txt"; do
		agrees "$report"
	done
}

@test "every layout of the call graph gives the same arcs" {
	for name in brief full graph lines notime traditional zero; do
		same "$(arcs <"$GPROF/c-$name.txt")" "$(lines_of 'main leaf 1' 'main ping 1' 'main rec 1' \
			'ping leaf 4' 'ping pong 3' 'pong ping 3' 'pong pong 1' 'rec leaf 1' 'rec rec 5')"
	done
}

@test "the percentage refines self time, and the costs of calls add up" {
	same "$(costs <"$GPROF/c-brief.txt")" "$(lines_of 'leaf 50080 50080 6' 'main 0 100159 0' \
		'ping 10019 43405 4' 'pong 20030 20030 4' 'rec 20030 28377 6')"
	same "$(totals <"$GPROF/c-brief.txt")" '{"us":"100159"}'
	same "$(costs <"$GPROF/c-graph.txt")" "$(lines_of 'leaf 50000 50000 6' 'main 0 100000 0' \
		'ping 10000 43333 4' 'pong 20000 20000 4' 'rec 20000 28333 6')"
}

@test "spacing does not matter" {
	for name in brief full traditional; do
		same "$(tr -s ' ' <"$GPROF/c-$name.txt" | cg-import)" "$(cg-import "$GPROF/c-$name.txt")"
		same "$(unexpand -a "$GPROF/c-$name.txt" | tr -d '\f' | cg-import)" \
			"$(cg-import "$GPROF/c-$name.txt")"
	done
}

@test "the rows of gprof -l are lines of one function" {
	same "$(cg-import "$GPROF/several-lines.txt" | cg-totals --by line --top 1 --json |
		jq -r '.rows[0] | "\(.file):\(.line) \(.self.us)"')" w.c:5\ 130208
	has "$(arcs <"$GPROF/several-lines.txt")" 'walk leaf 160'
}

@test "a callee with no entry keeps its calls and time" {
	has "$(costs <"$GPROF/excluded.txt")" 'leaf 60060 60060 160'
}

@test "another measure takes its own name" {
	lines_of 'Flat profile:' 'Each sample counts as 1 cycles.' \
		' time cycles cycles calls Kc/call Kc/call name' \
		' 75.00 3000.00 3000.00 2 1.50 2.00 f' ' 25.00 4000.00 1000.00 g' >report.txt
	same "$(totals <report.txt)" '{"cycles":"4000"}'
	same "$(costs <report.txt)" "$(lines_of 'f 3000 4000 2' 'g 1000 1000 0')"
}

@test "BSD's row for the profiler itself is read" {
	lines_of 'granularity: each sample hit covers 4 byte(s) for 0.02% of 4.00 seconds' \
		' time   seconds   seconds    calls  ms/call  ms/call  name' \
		' 75.0 3.00 3.00 0 100.00% _mcount [1]' ' 25.0 4.00 1.00 4 250.00 250.00 f [2]' >report.txt
	same "$(costs <report.txt)" "$(lines_of '_mcount 3000000 3000000 0' 'f 1000000 1000000 4')"
}

@test "names that look like ids or marks stay apart" {
	lines_of 'Flat profile:' ' time seconds seconds calls s/call s/call name' \
		" 50.00 2.00 2.00 f'2" ' 25.00 3.00 1.00 f' ' 25.00 4.00 1.00 (7)' >report.txt
	same "$(cg-import report.txt | cg-totals --fold --json | jq -r '.rows[].function')" \
		"$(lines_of 'f\x272' '\x287)' f)"
}

@test "gcc -pg and gprof, end to end" {
	cat >a.c <<-'EOF'
		#include <time.h>
		void other(void);
		volatile unsigned long sink;
		static void helper(void) { for (int i = 0; i < 1000000; i++) sink += i; }
		int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
		void spin(void) { while (clock() < CLOCKS_PER_SEC / 5) for (int i = 0; i < 1000000; i++) sink++; }
		int main(void) { helper(); helper(); helper(); other(); spin(); return fib(10) != 55; }
	EOF
	echo 'static void helper(void) {} void other(void) { helper(); helper(); }' >b.c
	gcc -O0 -pg a.c b.c -o app
	./app
	for options in '' -b -T; do
		gprof $options app >report.txt
		same "$(arcs <report.txt)" "$(lines_of 'fib fib 176' 'main fib 1' 'main helper 3' \
			'main other 1' 'main spin 1' 'other helper 2')"
		same "$(costs <report.txt | awk '$1 == "helper" { print $4 }' | sort | xargs)" '2 3'
		stated=$(awk '$7 == "spin" { print $3 }' report.txt)
		same "$(costs <report.txt | awk '$1 == "spin" { printf "%.2f", $2 / 1e6 }')" "$stated"
	done
	fails_with 'gprof PROGRAM gmon.out' cg-import gmon.out
}

@test "Ruby's own table takes self time from the percentage" {
	run -0 costs <"$RUBY/profile-rb.txt"
	has "$output" 'Object#fib 6413 60950 1219'
	has "$output" '#toplevel 0 10320 1'
	same "$({ echo 'the program speaks'; cat "$RUBY/profile-rb.txt"; } | costs)" "$output"
}

@test "ruby-prof's threads are summed, with their locations" {
	run -0 costs <"$RUBY/ruby-prof-flat.txt"
	has "$output" 'Object#fib 129 129 72'
	has "$output" '[global]# 155 972 2'
	same "$(cg-import "$RUBY/ruby-prof-flat.txt" | cg-totals --by line --json | jq -r '
		.rows[] | select(.self.us == "129") | "\(.file):\(.line)"')" /src/demo/work.rb:8
}

@test "ruby-prof's other measures, and NaN" {
	run -0 costs <"$RUBY/ruby-prof-memory.txt"
	has "$output" 'Integer#to_s 80000 80000 2000'
	has "$output" '<Class::Thread>#new 40 200 1'
	has "$output" 'AVeryLongModuleNameForTesting::AndALongClass#method_name '
	same "$(totals <"$RUBY/ruby-prof-memory.txt")" '{"memory":"80320"}'
	cat "$RUBY"/ruby-prof-{flat,memory}.txt >both.txt
	fails_with 'the measure mode changes' cg-import both.txt
}

# ruby_prof MODE TOTAL ROW...: one thread of a flat report.
ruby_prof() {
	lines_of "Measure Mode: $1" 'Thread ID: 80' "Total: $2" '' \
		' %self total self wait child calls name location' "${@:3}" '' '* recursively called methods'
}

@test "rows that ruby-prof left out keep their part of the total" {
	rows=('50.00 9.000 5.000 0.000 4.000 1 Report#build' '30.00 3.000 3.000 0.000 0.000 2 String#gsub')
	same "$(ruby_prof wall_time 10.000000 "${rows[@]}" | costs)" "$(lines_of \
		'Report#build 5000000 9000000 1' 'String#gsub 3000000 3000000 2' '[unlisted methods] 2000000 2000000 0')"
	same "$(ruby_prof wall_time 0.000100 '60.00 0.000 0.000 0.000 0.000 1 A#b' | totals)" '{"us":"100"}'
}

@test "neither rounding nor a listed wait is taken for rows that were left out" {
	for report in "$RUBY"/ruby-prof-*.txt; do
		lacks "$(costs <"$report")" unlisted
	done
	{ ruby_prof wall_time 4.000000 '25.00 4.000 1.000 3.000 0.000 1 Thread#join' &&
		ruby_prof wall_time 2.000000 '100.00 2.000 2.000 0.000 0.000 1 A#b'; } >threads.txt
	same "$(totals <threads.txt)" '{"us":"3000000"}'
}

@test "a figure that is exact is not moved towards its percentage" {
	same "$(ruby_prof memory 2401080.000000 '99.96 2400000.000 2400000.000 0.000 0.000 6 a' \
		'0.04 960.000 960.000 0.000 0.000 1 b' '0.00 120.000 120.000 0.000 0.000 3 c' | costs)" \
		"$(lines_of 'a 2400000 2400000 6' 'b 960 960 1' 'c 120 120 3')"
}

@test "a damaged row is an error with its number" {
	damage() {
		sed "$2" "$1" >bad.txt
		fails_with "bad.txt:$3: syntax" cg-import bad.txt
	}
	damage "$GPROF/c-brief.txt" '7s/0.07/0,07/' 7
	damage "$GPROF/c-brief.txt" '7s/ 3 / 3x /' 7
	damage "$GPROF/c-brief.txt" '9s/^/oops/' 9
	damage "$GPROF/c-brief.txt" '7s/^/\noops\n/' 8
	damage "$GPROF/c-brief.txt" '5d' 5
	damage "$GPROF/c-brief.txt" '19s|1/1|1/|' 19
	damage "$GPROF/c-brief.txt" '19s| .4.$||' 19
	damage "$GPROF/c-traditional.txt" '16s/^/oops/' 16
	damage "$RUBY/profile-rb.txt" '5s/0.02/x/' 5
	damage "$RUBY/ruby-prof-flat.txt" '10s/67/6.7/' 10
}

@test "a report that is cut short is an error, and --partial reads the rest" {
	cut_at() {
		head -n "$2" "$1" >cut.txt
		fails_with "cut.txt:$2: truncated" cg-import cut.txt
	}
	for line in 3 5 6 8 $(seq 11 48); do
		cut_at "$GPROF/c-brief.txt" "$line"
	done
	cut_at "$RUBY/profile-rb.txt" 19
	cut_at "$RUBY/ruby-prof-flat.txt" 5
	cut_at "$RUBY/ruby-prof-flat.txt" 20
	head -n 6 "$GPROF/c-flat.txt" >cut.txt
	run -0 --separate-stderr costs --partial <cut.txt
	same "$output" 'leaf 50100 50100 6'
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" 'warning: the report ends before its flat table reaches 100%'
}

@test "two reports in one file are refused" {
	cat "$GPROF/c-brief.txt" "$GPROF/c-brief.txt" >two.txt
	fails_with 'a second report starts here' cg-import two.txt
}
