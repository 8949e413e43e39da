#!/usr/bin/env bats
# perf's threads and processes, and the many layouts of perf script.

load helper
load import

# rows GROUPING [OPTION...]: imports standard input, and prints each row's samples and keys.
rows() {
	cg-import | cg-totals --event samples --by "$@" | tail -n +2 | cut -f 1,4,5 | tr '\t' '|' | sort
}

@test "threads and processes have the samples that perf report gives them" {
	same "$(rows thread <"$PERF/threads.txt")" "$(lines_of '2|13039|busy' '2|13075|worker 1' \
		'2|13077|# x' '2|13078|v 1.5: io' '3|13074|busy')"
	same "$(rows process <"$PERF/threads.txt")" "$(lines_of '3|13074|busy' '8|13039|busy')"
	same "$(cg-import "$PERF/threads.txt" | cg-graph --folded --event samples --thread 13075)" \
		'start_thread;worker;spin 2'
}

@test "with no pid, the processes are the commands" {
	same "$(rows process <"$PERF/mixed.txt")" '2||busy'
	same "$(printf '%16s %5d cycles: \n' cc1 7 cc1 8 dd 8 :-1 -1 | rows process)" \
		"$(lines_of '1||:-1' '1||dd' '2||cc1')"
}

@test "an import of format 1, which has no threads, sums and merges with a new one" {
	old=$PERF/threads-format1.out
	cg-import "$PERF/threads.txt" >new.out
	same "$(cg-totals --inclusive new.out)" "$(cg-totals --inclusive "$old")"
	same "$(cg-normalize --merge "$old" new.out | cg-graph --folded)" "$(cg-graph --folded "$old" "$old")"
	same "$(cg-normalize --merge "$old" new.out | grep -c ^fn=)" "$(grep -c ^fn= "$old")"
	run -0 --separate-stderr cg-diff --limit-each 0 "$old" new.out
	# shellcheck disable=SC2154 # bats sets it
	same "$stderr" ''
}

@test "an import that is cut between threads is truncated" {
	cg-import "$PERF/threads.txt" | sed '/^totals:/q' >cut.out
	fails_with truncated cg-totals cut.out
}

@test "an odd command hides no field" {
	for command in '# x' '#' 'v 1.5: io' 'tmux: server' cc1 42 'a [001]' 'x=1' kworker/u16:2-events_unbound; do
		same "$(printf '%s %5d %12s: %10d cycles: \n\t11ac f (/a)\n\n' "$command" 9 1.000000 70 |
			cg-import | cg-totals --sum --event cycles --thread 9)" 70
		same "$(printf '%16s %5d %12s: %10d cycles:  %16s f\n' "$command" 9 1.000000 70 11ac |
			rows thread)" "1|9|$command"
	done
	same "$(printf '# x %5d 1.000000: cycles: \n\n' 9 9 | totals --from perf)" '{"cycles":"2","samples":"2"}'
}

@test "a field that is not known splits no thread" {
	same "$(printf 'app %5d 2027-01-04 10:00:0%d.5 %12s: cycles: \n' 9 1 1.000000 9 2 2.000000 |
		rows thread)" '2|9|app'
}

@test "a newline in the command line of --header is skipped" {
	{ lines_of '# ========' '# cmdline : perf record sh -c true' '# note' '' './a 1' '# event : name = x' \
		'# ========' '#' && cat "$PERF/fp.txt"; } | cg-import | cmp - <(cg-import "$PERF/fp.txt")
}

@test "a tracepoint may lack the frame or the object that other events have" {
	same "$(sed -n '1p;3p;4p' "$PERF/mixed.txt" | totals | jq -r '."sched:sched_process_exit"')" 1
	same "$(cg-import "$PERF/mixed-ip-sym.txt" | cg-graph --folded --event sched:sched_process_exit)" \
		'__traceiter_sched_process_exit 2'
	{ head -n 1 "$PERF/mixed.txt" && printf 'busy 13417 2677.575354: sched:'; } >cut.txt
	fails_with truncated cg-import cut.txt
}

@test "under -F trace,ip only tracepoints have a header" {
	same "$(printf '%s\n\t11ac f\n\n' '' pid=9 '' | costs)" 'f 3 3 0'
	printf 'pid=9\n\t11ac f\n\n\t11ac f\n' >lost.txt
	fails_with "lost.txt:4: syntax: expected a sample's header" cg-import lost.txt
}

@test "a pointer in a tracepoint's text is no frame" {
	same "$(printf 'app 9 1.5: a:free: %s\n' 'skb ffff888100aa0000 len 5' 'at 00000000abcd1234' | costs)" \
		'a:free 2 2 0'
}

@test "frames may have lost their indent" {
	for file in fp dwarf threads; do
		sed 's/^\t *//' "$PERF/$file.txt" | cg-import | cmp - <(cg-import "$PERF/$file.txt")
	done
	same "$(printf '\n\t%16s f\n\t%16s main\n\n' 11ac 1200 | expand | cg-import | cg-graph --folded)" 'main;f 1'
}

@test "real perf script gives one profile, whatever its fields" {
	cat >app.c <<-'EOF'
		#include <sys/prctl.h>
		#include <time.h>
		#include <unistd.h>
		static volatile int sink;
		static inline __attribute__((always_inline)) void step(int i) { sink += i; }
		void add(void) { for (int i = 0; i < 100000; i++) step(i); }
		int main(void) { prctl(PR_SET_NAME, fork() ? "# 1.5: x 2" : "cc1"); while (clock() < 4000) add(); }
	EOF
	gcc -g app.c -o app
	RANDOM=1
	for stacks in --no-buffering -g --call-graph=dwarf,1024; do
		perf record -q -N --sample-cpu -e cpu-clock:u -c 1000000 $stacks ./app 2>/dev/null ||
			skip 'perf cannot record here'
		expected=$(perf script -F ip,sym | cg-import --from perf | cg-graph --folded)
		same "$(awk '{ sum += $NF } END { print sum }' <<<"$expected")" "$(perf script -F tid | wc -l)"
		for _ in {1..8}; do
			fields=ip,sym
			for field in comm pid tid cpu misc time period event symoff dso srcline srccode insn; do
				((RANDOM % 2)) || fields+=,$field
			done
			same "$fields $(perf script -F "$fields" | cg-import --from perf |
				cg-graph --folded --event samples)" "$fields $expected"
		done
	done
}
