#!/usr/bin/env bats
# A limit never passes by accident, and never refuses runs that were recorded properly.

load helper
load diff

END='Program termination'
FORK=--dump-before=fork

# dump PID NUMBER BLOCKS TRIGGER COST [CALLEE...]: a part as Callgrind writes it, in which main
# costs COST and calls each callee once. BLOCKS is FROM-TO. COMMAND and THREAD are optional.
dump() {
	printf 'creator: callgrind-3.19.0\npid: %s\ncmd: %s\npart: %s\n' "$1" "${COMMAND:-./p}" "$2"
	[ -z "${THREAD:-}" ] || echo "thread: $THREAD"
	printf 'desc: Timerange: Basic block %s\ndesc: Trigger: %s\n' "${3/-/ - }" "$4"
	printf 'events: Ir\nfn=main\n1 %s\n' "$5"
	for callee in "${@:6}"; do
		printf 'cfn=%s\ncalls=1 1\n1 0\nfn=%s\n1 0\nfn=main\n' "$callee" "$callee"
	done
	echo "totals: $5"
}

# whole PID COST [CALLEE...]: a process that ran from start to end.
whole() {
	dump "$1" 1 "0-$2" "$END" "$2" exit "${@:3}"
}

@test "a run that was killed between dumps is refused, unless a dump is chosen" {
	{ dump 1 1 0-10 --dump-after=f 100 && dump 1 2 10-20 "$END" 100 exit; } >a
	dump 2 1 0-10 --dump-after=f 150 >b
	refuses 'no final dump' a b
	refuses 'no final dump' b a
	run -1 cg-diff --limit 2% --part 0 a b
	run -0 cg-diff a b
	has "$output" 'note: AFTER: a process has no final dump'
	run -0 --separate-stderr cg-totals --sum b
	same "$output" 150
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" 'b: warning: a process has no final dump'
}

@test "a run that lacks its first dumps, or one in the middle, is refused" {
	dump 1 3 20-30 "$END" 100 exit >last
	{ dump 1 1 0-10 --dump-after=f 100 && cat last; } >gap
	refuses 'dumps are missing' last last
	refuses 'dumps are missing' gap gap
	run -0 cg-diff --limit 2% --part 0 last last
}

@test "a child that repeats its parent is refused, also when merged, and other tools warn" {
	mkdir a
	whole 1 100 fork >a/1
	whole 2 130 fork >a/2
	refuses 'repeats its parent' a a
	cg-normalize --merge a >merged
	refuses 'repeats its parent' merged merged
	for tool in cg-totals cg-calls cg-graph; do
		has "$("$tool" a 2>&1)" 'warning: the total is too high'
	done
	refuses 'repeats its parent' "$BUILDS"/fork/{before,after}
}

@test "a dump before fork covers one child, and a dump for another reason none" {
	{ dump 1 1 0-10 $FORK 100 && dump 1 2 10-20 "$END" 5 fork exit; } >parent
	dump 2 1 10-30 "$END" 50 fork exit | cat parent - >one
	dump 3 1 10-25 "$END" 5 exit | cat one - >two
	gives 0 one one --limit 0
	refuses 'repeats its parent' one two
	sed "s/$FORK/--dump-every-bb=10/" one >timed
	refuses 'repeats its parent' one timed
	sed "s/$FORK/Client Request/" one >asked
	gives 0 one asked --limit 0
}

@test "a stale run is refused, and three runs compare with three" {
	for pid in 1 2 3; do whole $pid 100; done >three
	for cost in 99 100 101; do whole 7 $cost; done >containers
	for pid in 1 2 3; do whole $pid 100 fork; done >forking
	whole 1 290 >one
	refuses 'numbers of runs, 3 before and 1 after' three one
	gives 0 three containers --limit 0
	gives 0 forking forking --limit 0
	{ COMMAND='./p old' whole 1 200 && whole 2 100; } >other
	refuses 'numbers of runs' other one
}

@test "a stale run of Cachegrind or Xdebug is refused too" {
	mkdir two
	for file in two/1 two/2 one; do
		printf 'cmd: ./p\nevents: Ir\nfn=f\n1 5\nsummary: 5\n' >$file
	done
	refuses 'numbers of runs' two one
}

@test "a wrapper may start a command more often, and may end in exec" {
	wrapped() {
		COMMAND='sh run' dump 1 1 0-10 $FORK 10
		COMMAND='sh run' dump 1 2 10-20 "$END" 10 exit "${@/*/fork}"
		for pid; do whole "$pid" $((120 / $#)); done
	}
	wrapped 2 3 >two
	wrapped 2 3 4 >three
	gives 0 two three --limit 0
	{ COMMAND='sh run' dump 1 1 0-10 --dump-before=execve 10 && whole 1 100; } >replaced
	gives 0 replaced replaced --limit 0
}

@test "work that moves into a child with no profile is refused" {
	whole 1 100 >a
	whole 1 60 posix_spawn >b
	refuses 'left no profile, 0 before and 1 after' a b
	gives 0 b b --limit 0
	sed 's,^events: Ir,&\nob=/usr/bin/dash,' b >script
	refuses 'left no profile, 1 before and 1 after' script script
}

@test "under --toggle-collect, a main that returns compares with one that calls exit" {
	whole 1 1005 '(below main)' >exits
	dump 1 1 0-10 "$END" 1000 '(below main)' >returns
	dump 1 1 0-10 "$END" 900 '(below main)' >crashes
	gives 0 returns exits --limit 1%
	refuses 'never reached exit' exits crashes
}

@test "a crash is refused on either side, but two runs that never exit compare" {
	whole 1 100 >a
	dump 1 1 0-10 "$END" 90 >b
	refuses 'never reached exit' a b
	refuses 'never reached exit' b a
	gives 0 b b --limit 0
}

@test "a renamed program and other arguments compare, with a note; another directory needs none" {
	COMMAND='/one/old 1' whole 1 100 >a
	COMMAND='/two/new 2' whole 1 100 >b
	COMMAND='/two/old 1' whole 1 100 >c
	gives 0 a b --limit 0
	[[ $output == *'differ in command: old (arguments '????????') before, new (arguments '* ]]
	same "$(ask .notes a c)" '[]'
}

@test "client requests, and producers that say nothing of how they ended, compare" {
	for file in callgrind/vg319-{clientreq,toggle}.out cachegrind/vg327-default.out xdebug/append.out \
		gopprof/cpu.out python/yappi.out; do
		gives 0 "$FIXTURES/corpus/$file" "$FIXTURES/corpus/$file" --limit 0 --limit-each 0
	done
}

@test "profiles in a subfolder, and a process's empty file, are not passed over" {
	mkdir -p a/logs
	whole 1 100 >a/out.1
	echo text >a/logs/log
	: >a/valgrind.log
	gives 0 a a --limit 0
	: >a/out.2
	refuses 'left an empty file' a a
	mv a/out.2 a/logs
	whole 2 100 >a/logs/out
	refuses 'a folder inside' a a
}

@test "events in different units are neither compared nor summed" {
	for unit in ns ms; do
		printf 'event: T : T (elapsed %s)\nevents: Ir T\nfn=f\n1 5 5\n' $unit >$unit
	done
	refuses 'T is in ns before and in ms after' ns ms --event T
	refuses 'T is in ns' ns ms --event 'Sum=Ir+2*T'
	gives 0 ns ms --limit 0
	fails_with 'cannot be summed' cg-totals --event T ns ms
	same "$(cg-totals --sum ns ms)" 10
}

@test "a root is refused where its cycle could hide a rise" {
	profile cycle fn=main 'call a 1 100' fn=a '1 90' 'call b 2 20' fn=b '1 10' 'call a 1 5'
	profile plain fn=main 'call a 1 100' fn=a '1 50' 'call b 1 50' fn=b '1 50'
	profile shifted fn=main 'call a 1 100' fn=a '1 50' 'call b 2 60' fn=b '1 50' 'call a 1 5'
	refuses 'differ in that cycle' cycle plain --root b
	refuses 'share of its cycle' cycle shifted --root b
	gives 0 cycle cycle --limit 0 --root b
}

@test "a root that starts a program is refused when the rise is in that" {
	{ whole 1 100 fork && COMMAND=./q whole 2 100 | sed s/main/other/; } >a
	{ whole 1 100 fork && COMMAND=./q whole 2 200 | sed s/main/other/; } >b
	refuses 'starts other processes' a b --root main
}

@test "statics that the linker numbered in another order are no change" {
	profile a fl=a.c fn=helper '1 100' fl=b.c fn=helper.8 '1 300'
	profile b fl=a.c fn=helper.8 '1 100' fl=b.c fn=helper '1 300'
	gives 0 a b --limit-each 1%
}

# Limits

@test "any limit also guards against a fall of over 75%" {
	profile a fn=f '1 1000'
	profile quarter fn=f '1 250'
	profile less fn=f '1 249'
	run -0 cg-diff --limit 2% a quarter
	for limit in --limit=2% --limit-each=2% --max=5000 --limit-fall=750; do
		run -1 cg-diff "$limit" a less
	done
	same "$(ask '.limits[1]' --limit 2% a less)" '{"event":"Ir","limit":"75%","exceeded":true,"fall":true}'
	run -0 cg-diff --limit 2% --limit-fall 100% a less
	run -1 cg-diff --limit-fall 10% a quarter
	run -0 cg-diff a less
}

@test "--max is a ceiling on AFTER, whatever BEFORE was" {
	printf 'events: Ir Dr\nfn=f\n1 100 7\n' >a
	run -0 cg-diff --max 100 --max Dr=7 a a
	run -1 cg-diff --max 99 a a
	has "$output" 'over the maximum of 99'
	run -1 cg-diff --max Dr=6 a a
	fails_with --max cg-diff --max 5% a a
}

# random_profile SEED DIRECTORY: some functions in three folders, with two events.
random_profile() {
	awk -v seed="$1" -v top="$2" 'BEGIN { srand(seed); split("src test src/net", folders)
		print "events: Ir Dw\nob=" top "/app"
		for (i = 0; i < 7; i++) {
			if (i > 0 && rand() < 0.2) continue
			name[i] = i ? "f" i (i % 2 ? ".part.0" : "") : "main"
			file[i] = top "/" (i ? folders[i % 3 + 1] "/" : "") "u" i ".c"
			cost[i] = 100 + int(rand() * 40) " " int(rand() * 30)
			print "fl=" file[i] "\nfn=" name[i] "\n1 " cost[i]
		}
		print "fl=" file[0] "\nfn=main"
		for (i = 1; i < 7; i++)
			if (i in name) print "cfi=" file[i] "\ncfn=" name[i] "\ncalls=1 1\n1 " cost[i] }'
}

status_of() {
	cg-diff "$@" >/dev/null 2>&1 && echo 0 || echo $?
}

@test "adding a limit never turns FAIL into PASS" {
	local limits=(--limit={3%,Dw=50%,Ir=40%,all=90%} --limit-each={10%,Dw=500%} --limit-fall=Dw=99%
		--max={700,Dw=9999}) failures=0
	for seed in 1 2 3 4; do
		random_profile $seed /a >a
		random_profile 1$seed /a >b
		for first in "${limits[@]}"; do
			[ "$(status_of --event Ir,Dw "$first" a b)" = 1 ] || continue
			failures=$((failures + 1))
			for second in "${limits[@]}"; do
				same "$seed $first $second $(status_of --event Ir,Dw "$first" "$second" a b)" \
					"$seed $first $second 1"
			done
		done
	done
	[ $failures -ge 5 ]
}

# Baselines

@test "a baseline gives its profile's totals and verdict under every option" {
	local question='[.verdict, .total, .limits, [.rows[] | [.function, .self, .exceeded]]]' verdicts=
	for seed in 1 2 3 4; do
		random_profile $seed /ci/job >a
		random_profile 1$seed /ci/job >b
		cg-normalize --baseline --fold a >baseline 2>/dev/null
		run ! grep /ci/job baseline
		for option in --exclude-file={'*/test/*','/ci/job/src/*'} --file='*/src/*' --object=/ci/job/app \
			--exact --root=main --event=Dw --rename-file='s|^/ci/job/test|x|' --function='f*' --part=0; do
			same "$seed $option $(ask "$question" -l 5% --limit-each 20% "$option" baseline b)" \
				"$seed $option $(ask "$question" -l 5% --limit-each 20% "$option" a b)"
			verdicts+=$(jq -r .verdict report.json)
		done
	done
	has "$verdicts" pass
	has "$verdicts" fail
}

@test "a baseline pairs names that hold paths with their own" {
	profile a fl=/s/E.php fn=require::/s/E.php '1 2' fl=/s/N/E.php fn=require::/s/N/E.php '1 40' \
		fl=/s/i.php 'fn={main}' '1 10'
	gives 0 a a --limit-each 0
}

@test "a baseline stands for a dump or a thread only if it was made of that" {
	{ THREAD=1 whole 1 100 && THREAD=2 whole 1 100; } >a
	{ THREAD=1 whole 1 150 && THREAD=2 whole 1 10; } >b
	cg-normalize --baseline a >all
	for option in --part=0 --thread=1; do
		fails_with 'its parts were merged' cg-diff --limit 2% "$option" all b
		cg-normalize --baseline "$option" a >one
		run -1 cg-diff --limit 2% "$option" one b
		fails_with 'give that option here too' cg-diff --limit 2% one b
	done
}

@test "what cg-normalize writes is refused when cut at any line, whatever the producer" {
	printf 'events: Ir\nfn=f\n1 5\nevents: Ir\nfn=g\n1 7\n' >a
	for option in --jobs=1 --merge --baseline; do
		cg-normalize "$option" a >whole
		for ((kept = $(wc -l <whole) - 1; kept > 0; kept--)); do
			head -n $kept whole >cut.out
			same "$option $kept $(status_of whole cut.out)" "$option $kept 2"
		done
	done
}

@test "a baseline never reads its own output from a directory" {
	mkdir run
	whole 1 100 >run/out
	for _ in 1 2; do cg-normalize --baseline --force --output run/baseline run; done
	same "$(cg-totals --sum run/baseline)" 100
}

@test "files of format 1 open whole, and gate as they did" {
	local old=$FIXTURES/format1 corpus=$FIXTURES/corpus
	for file in "$old"/{baseline,merged}.out.gz; do
		same "$(cg-totals --sum "$file" 2>&1)" 1251821
		run -0 cg-diff --limit 0 --limit-each 0 "$file" "$C/before.out"
		run -1 cg-diff --limit 3.3% "$file" "$C/after.out"
		run -0 cg-diff --limit 3.4% "$file" "$C/after.out"
	done
	same "$(cg-totals --sum "$old/forks.out.gz" 2>&1)" 2002989
	run -0 cg-diff --limit 0 "$old/normalized.out.gz" "$corpus/callgrind/vg319-clientreq.out"
	run -0 cg-diff --limit 0 "$old/cachegrind.out.gz" "$corpus/cachegrind/vg327-default.out"
}

@test "a cut format 1 baseline of Cachegrind's caches is refused" {
	printf 'desc: I1 cache: 32768 B\nevents: Ir\nfn=f\n0 90\n' >cut.out
	profile a fn=f '1 90'
	refuses 'cut short' cut.out a
}

# Suites

@test "--each takes the files of a run's threads for one benchmark" {
	mkdir old new
	: >old/bench
	: >new/bench
	THREAD=1 whole 1 100 | tee old/bench-01 >new/bench-01
	THREAD=2 whole 1 50 >new/bench-02
	whole 1 5 | tee {old,new}/sort{,-10} >/dev/null
	same "$(ask '[.benchmarks[] | .name, .verdict]' --each --limit 2% old new)" \
		'["bench","fail","sort","pass","sort-10","pass"]'
}

@test "--each gives a damaged, empty or missing benchmark a row, and reports on the rest" {
	mkdir old new
	whole 1 100 | tee old/{cut,gone,good,slow} new/{empty,good} >/dev/null
	whole 1 200 >new/slow
	head -n -1 old/cut >new/cut
	: >old/empty
	run -2 --separate-stderr cg-diff --each --limit 2% --json old new
	same "$(jq -c '[.verdict, (.benchmarks[] | [.name, .error.kind // .verdict])]' <<<"$output")" \
		'["error",["cut","truncated"],["empty","truncated"],["gone","io"],["slow","fail"],["good","pass"]]'
	for format in --top=3 --markdown; do
		run -2 --separate-stderr cg-diff --each --limit 2% $format old new
		has "${lines[0]}" '3 benchmarks could not be checked; 1 of 2 benchmarks over a limit'
		has "$output" 'without its totals'
	done
}

# Reports

@test "the report leads with a change of machine, but not with more calls or the project's own library" {
	on_machine() {
		profile "$1" fn=main '1 1000' "cob=$2" "call $3 $4 $5" "ob=$2" "fn=$3" "1 $5"
	}
	on_machine a libc.so.6 __strlen_evex 10 100
	on_machine processor libc.so.6 __strlen_sse2 10 300
	on_machine calls libc.so.6 __strlen_sse2 30 300
	on_machine old libz.so.1.2 deflate 10 100
	on_machine new libz.so.1.3 deflate 10 300
	run -1 cg-diff --limit 2% a processor
	has "${lines[1]}" 'the machine changed: about +200 of the +200'
	same "$(ask '[.machine, .notes[0][:19]]' old new)" '[{"Ir":"200"},"the machine changed"]'
	same "$(ask '[.machine, .notes]' a calls)" '[null,[]]'
	sed -i 's,libz,/w/lib/libz,; s,^fn=main,ob=/w/bin/p\n&,' old new
	same "$(ask .machine old new)" null
}

@test "Markdown makes no link or markup of a name, a command or a benchmark" {
	local odd='#1 https://x.invalid/a www.x.invalid a@x.invalid `` <b> \| | [a](b) *c*'
	mkdir old new
	COMMAND=plain whole 1 100 >"old/${odd//\//}"
	COMMAND=$odd whole 1 200 | sed "s,=main,=${odd//\\/\\\\}," >"new/${odd//\//}"
	run -1 --separate-stderr cg-diff --each --limit 2% --markdown old new
	cmark-gfm --unsafe -e table -e autolink <<<"$output" >page.html
	run ! grep -E '<(a|b|em)[ >]' page.html
	# Outside code, nothing is left that GitHub would take for a mention or an issue.
	lacks "$(sed -E 's,<code>[^<]*</code>,,g' page.html)" x.invalid
	has "$(<page.html)" '<td align="left"><code>#1 https://x.invalid/a'
}
