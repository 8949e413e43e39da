#!/usr/bin/env bats
load helper
load views

# report FILTER ARGUMENT...: what the jq filter makes of the report, with blanks between.
report() {
	timeout 10 cg-annotate --json "${@:2}" | jq -r "$1" | paste -sd ' '
}

functions() {
	report '.functions[].function' "$@"
}

statuses() {
	report '.files[].status' "$@"
}

# in_files PATH...: writes "in", in which line 1 of each costs less than that of the one before.
in_files() {
	local cost=100 path
	echo 'events: Ir' >in
	for path; do
		printf 'fl=%s\nfn=f\n1 %d\n' "$path" $((cost--)) >>in
	done
}

small_program() {
	seq -f 'line %g' 30 >a.c
	echo inlined >h.h
	printf '%s\n' 'cmd: ./app' 'events: Ir Dr' fl=a.c fn=main '3 10 1' cfn=g 'calls=2 20' '3 85 9' \
		fi=h.h '1 5 0' fn=g '20 80 0' cfn=h 'calls=4 21' '20 5 9' fn=h '21 5 9' >in
}

@test "a report has totals, functions, and each line with its calls" {
	small_program
	same "$(cg-annotate --context=1 in)" 'Command   ./app
Total     100 Ir
Not shown Dr (--show=all)

Lines     4 of 4, by self Ir
Ir      %  where   function  source
80  80.00  a.c:20  g         line 20
10  10.00  a.c:3   main      line 3
 5   5.00  a.c:21  h         line 21
 5   5.00  h.h:1   main      inlined

Functions 3 of 3, by self Ir
Ir      %  calls  where  function
80  80.00      2  a.c    g
15  15.00         a.c    main
 5   5.00      4  a.c    h

-- a.c: 95 Ir (95.00%)
Ir       %  line
               2  line 2
10   10.00     3  line 3
85   85.00        => g (2x)
               4  line 4
             ...
              19  line 19
80   80.00    20  line 20
 5    5.00        => h (4x)
 5    5.00    21  line 21
              22  line 22

-- h.h: 5 Ir (5.00%)
Ir       %  line
 5    5.00     1  inlined

Annotated 100 Ir (100.00%) in 2 of 2 files'
}

@test "the hottest lines are those of the whole program, found or not" {
	small_program
	printf '%s\n' fl=gone.c fn=g '7 40' fn=h '7 41' '0 99' >>in
	same "$(report '.hottest[] | "\(.file):\(.line)=\(.self.Ir)"' --top 1 --lines 3 in)" \
		'gone.c:7=81 a.c:20=80 a.c:3=10'
	same "$(report '.hottest[0].function.function' in)" h
	has "$(cg-annotate in)" 'No line   99 Ir (35.36%)'
	has "$(COLUMNS=80 cg-annotate --aligned in)" 'gone.c:7  (in h)'
	same "$(report '.hottest[].text' --function main in)" 'line 3 inlined'
	same "$(report '.hottest | length' --auto=no in)" 0
	same "$(report '.hottest | length' --auto=no --lines 2 in)" 2
}

@test "a name selects a function's marks and clones too" {
	seq 9 >a.c
	printf '%s\n' 'events: Ir' fl=a.c fn=f '1 1' "fn=f'2" '1 20' fn=f.part.0 '2 300' fn=f2 '3 7' >in
	same "$(report '.total.Ir, .files[].lines[].self.Ir' -C0 --function f in)" '321 21 300'
}

@test "a jump to a cold part is no call" {
	same "$(report '.files[].lines[] | select(.line == "20") | .calls[].callee.function' \
		--function load "$REAL")" warn
	lacks "$(report '.files[].lines[].calls[]?.callee.function' -t100 "$REAL")" cold
}

@test "--sort takes an event whose name has commas" {
	printf '%s\n' 'events: Ir cpu/event=1,umask=2/' fn=a '1 9 1' fn=b '1 5 2' >in
	same "$(functions --sort cpu/event=1,umask=2/ in)" 'b a'
	same "$(functions --show Ir --sort cpu/event=1,umask=2/:50,Ir in)" b
}

@test "negative costs are shares of the sum of sizes" {
	seq 2 >a.c
	printf '%s\n' 'events: Ir' fl=a.c fn=f '1 5' fn=g '2 -4' >in
	has "$(cg-annotate in)" $' 5   55.56     1  1\n-4  -44.44     2  2\n'
}

@test "an import without lines says how to get them from perf" {
	cg-import "$FIXTURES/import/perf/fp.txt" >in
	run -0 cg-annotate in
	has "$output" 'perf script -F +srcline'
	lacks "$output" 'debug information'
	fails_with '-F +srcline' cg-annotate in busy.c
	cg-import "$FIXTURES/import/perf/fp-srcline.txt" >in
	lacks "$(cg-annotate in)" '+srcline'
}

@test "--context sets the lines around costs" {
	small_program
	same "$(report '.files[0].lines[].line' --context=0 in)" '3 20 21'
	same "$(report '.files[0].lines[].line' in)" "$(seq -s ' ' 29)"
	same "$(report '.files[0].lines[].line' --context=9223372036854775807 in)" "$(seq -s ' ' 30)"
}

@test "--threshold, --sort and --show keep callgrind_annotate's meanings" {
	small_program
	same "$(functions --threshold=80 in)" g
	same "$(functions --threshold=80.1% in)" 'g main'
	same "$(functions --top 1 in)" g
	same "$(functions --sort=Dr in)" 'h main'
	same "$(functions --sort=Dr --threshold=100 in)" 'h main g'
	same "$(functions --sort=Ir:50,Dr --threshold=100 in)" g
	same "$(functions --sort=Ir:50,Dr:10 in)" 'g main'
	same "$(report '.events[], .functions[0].function' --show=Ir --sort=Dr in)" 'Ir h'
	same "$(report '.events[], .functions[0].function' --show=Dr,Ir --sort=Ir in)" 'Dr Ir g'
	same "$(report '.functions[0].self.X' --show=X=Ir+100*Dr --sort=X in)" 905
	same "$(report '.events[]' --show=all in)" 'Ir Dr'
	fails_with Dw cg-annotate --sort=Dw in
	fails_with 'from 0 to 100' cg-annotate --threshold=101 in
}

@test "later sort events break ties" {
	printf '%s\n' 'events: Ir cycles:u' fn=a '1 5 1' fn=b '1 5 2' >in
	same "$(functions in)" 'a b'
	same "$(functions --sort=Ir,cycles:u in)" 'b a'
	same "$(functions --sort=cycles:u:50 in)" b
}

@test "yes and no are taken, and may be left out" {
	small_program
	same "$(functions --inclusive=yes in)" 'main g h'
	same "$(functions --inclusive --threshold=10 in)" 'main g'
	same "$(functions --inclusive=no in)" 'g main h'
	same "$(statuses --auto=no in)" ''
	lacks "$(cg-annotate --show-percs=no in)" %
	fails_with "--auto takes yes or no, not 'maybe'" cg-annotate --auto=maybe in
}

@test "--tree adds callers, callees or both" {
	small_program
	local sides='.functions[0] | .callers[]?.caller.function, .callees[]?.callee.function'
	same "$(report "$sides" --tree=caller in)" main
	same "$(report "$sides" --tree=calling in)" h
	same "$(report "$sides" --tree=both in)" 'main h'
	same "$(report "$sides" --tree=none in)" ''
	has "$(cg-annotate --tree --inclusive in)" '85   85.00      2  a.c:3     from main'
}

@test "operands that look like sources are annotated, and others are profiles" {
	small_program
	same "$(report '.total.Ir, .files[].file' --auto=no in in h.h)" '200 h.h'
	same "$(report '.files[].file' --auto=no --source ./a.c in)" a.c
	fails_with "no lines of the source file 'b.c'" cg-annotate in b.c
}

@test "filters narrow the functions and the lines" {
	small_program
	same "$(report '.total.Ir, .files[].lines[].line' -C0 --function g in)" '80 20'
	same "$(report '.functions[] | .function, .self.Ir' --file h.h in)" 'main 5'
	same "$(report '.files[].file' --exclude-file h.h in)" a.c
}

@test "the lines of a real profile sum to its total" {
	same "$(report '[.files[] | if .status == "unnamed" then . else .lines[] end | .self.Ir // 0 |
		tonumber] | add' --threshold=100 "$REAL")" 1251821
}

@test "recursion never shows more than it costs" {
	seq 32 >app.c
	run -0 cg-annotate --inclusive=yes --tree=both --threshold=100 "$REAL"
	same "$(grep -oE ' [0-9]+\.[0-9]{2} ' <<<"$output" | sort -n | tail -1)" ' 100.00 '
	has "$output" $'72,318    5.78        => fib\'2 (5,166x, repeated)\n'
	has "$output" $'                      => is_odd\'2 (999x, cycle 1, repeated)\n'
	has "$(cg-annotate --inclusive --threshold=100 "$REAL")" '(cycle 1 as a whole)'
	same "$(report '.functions[] | select(.function == "is_even\u00272") | .inclusive.Ir, .cycle' \
		--threshold=100 "$REAL")" '6997 1'
}

@test "stack nodes show as their functions, and a report's carriers not at all" {
	printf '%s\n' 'main;a;c 5' 'main;b;c;c 20' | stacks >in
	same "$(report '.functions[] | "\(.function)=\(.inclusive.Ir)"' -i -t100 in)" 'c=25 main=25 b=20 a=5'
	echo code >a.c
	printf '%s\n' 'events: Ir' ob=app fl=a.c fn=f '1 3' 'cob=<report>' cfn=below 'calls=0 0' '1 4' >in
	lacks "$(cg-annotate --tree in)" below
}

# Finding sources

@test "sources built elsewhere are found by the longest ending of their names" {
	mkdir -p src other/lib
	echo right >src/a.c
	echo wrong >a.c
	echo included >other/lib/b.c
	in_files /ci/job/src/a.c ../lib/b.c
	same "$(statuses in)" 'found missing'
	for include in -Iother -I=other --include=other; do
		same "$(report '.files[].lines[].text' "$include" in)" 'right included'
	done
	has "$(cg-annotate in)" 'recorded as /ci/job/src/a.c'
}

@test "a file goes to the name most like it" {
	mkdir a
	echo code >a/util.c
	in_files /ci/b/util.c /ci/a/util.c
	same "$(statuses -I a in)" 'missing found'
	in_files /ci/b/util.c /ci/c/util.c
	has "$(cg-annotate -I a in)" "another of the profile's files leads here too"
}

@test "two spellings of one file are summed" {
	echo code >h.h
	in_files /ci/src/../h.h /ci/./h.h
	same "$(report '.files[].lines[].self.Ir' in)" 199
}

@test "nothing outside is read, by path, .. or link, until -I allows it" {
	mkdir work work-not "it's here"
	echo secret | tee work-not/{a,b,c,d}.c >"it's here/e.c"
	ln -s ../work-not/c.c work/link.c
	ln -s ../work-not work/sub
	cd work
	in_files "$BATS_TEST_TMPDIR/work-not/a.c" ../work-not/b.c link.c sub/d.c "../it's here/e.c"
	same "$(statuses in)" 'outside outside outside outside outside'
	run -0 cg-annotate in ../work-not/a.c
	lacks "$output" secret
	same "$(eval "cg-annotate --lines 0 in ${lines[-1]}" | grep -c secret)" 5
}

@test "a local namesake does not stand in for a different file that exists" {
	mkdir work system
	echo system >system/list.h
	echo unrelated >work/list.h
	cd work
	in_files "$BATS_TEST_TMPDIR/system/list.h"
	same "$(statuses in)" outside
	cp ../system/list.h .
	same "$(statuses in)" found
}

@test "only regular files are read" {
	mkfifo pipe.c
	mkdir folder.c
	in_files pipe.c folder.c gone.c '???'
	same "$(statuses in)" 'unreadable unreadable missing unnamed'
	run -0 timeout 10 cg-annotate in pipe.c
	has "$output" 'not a regular file    pipe.c'
	has "$output" 'missing               gone.c'
}

@test "cheap missing files share a row, unless they are named or need -I" {
	mkdir here
	echo code >far.c
	printf 'events: Ir Dr\nfn=f\n' >in
	printf 'fi=%s\n1 %s\n' big.c 985 edge.c 5 a.c 4 b.c 3 data.c '2 1' "$PWD/far.c" 1 >>in
	cd here
	unshown() {
		cg-annotate ../in "$@" | sed -n '/^-- Not/,/^$/p' | awk 'NR > 2 && NF {print $1}' | paste -sd ' '
	}
	same "$(unshown)" '985 5 1 9'
	same "$(unshown b.c)" '985 5 3 1 6'
	same "$(unshown --show=all)" '985 5 2 1 7'
	has "$(cg-annotate ../in)" '(3 files, each under 0.5%)'
	same "$(report '.files | length' ../in)" 6
}

@test "a source that is newer or shorter than the profile says so" {
	small_program
	lacks "$(cg-annotate in)" newer
	seq 5 >a.c
	touch -d tomorrow a.c
	run -0 cg-annotate in
	has "$output" 'a.c is newer than the profile'
	has "$output" '80   80.00    20  (past the end of the file)'
	same "$(report '.files[] | .newer, .short' <in)" 'true true false false'
}

@test "newer sources get one warning in all" {
	in_files {a..e}.c
	echo code | tee {a..e}.c
	touch -d tomorrow {a..e}.c
	same "$(cg-annotate in | grep newer)" \
		'Warning   5 sources are newer than the profile, so lines may have moved'
}

@test "a huge line number and line 0 keep their costs" {
	echo code >a.c
	printf '%s\n' 'events: Ir' fl=a.c fn=f '0 1' '18446744073709551615 2' >in
	same "$(report '.files[].lines[] | .line, .self.Ir' in)" '0 1 18446744073709551615 2'
	has "$(cg-annotate in)" '(no line)'
}

# Source text

@test "a BOM, CRLF and no final newline give the clean file's listing" {
	printf 'one\n\ttwo\n' >a.c
	in_files a.c
	clean=$(cg-annotate in)
	has "$clean" '2          two'
	printf '\357\273\277one\r\n\ttwo' >a.c
	touch in
	same "$(cg-annotate in)" "$clean"
	printf '\377\376o\0' >a.c
	has "$(cg-annotate in)" 'UTF-16 text  a.c'
}

@test "control characters in source stay off the terminal" {
	printf 'a\033]0;x\007 \302\233 \351 \000 b\rc\n' >a.c
	in_files a.c
	has "$(cg-annotate in)" 'a\x1b]0;x\x07 \xc2\x9b \xe9 \x00 b\x0dc'
	cg-annotate --json --tree in | no_bare_numbers
}

@test "a source that is binary, or one endless line, is refused" {
	truncate -s 250M zeros.c
	{ seq 100000 && head -c 9 /dev/zero; } >late.c
	head -c 2000000 /dev/zero | tr '\0' a >long.c
	truncate -s 257M huge.c
	in_files zeros.c late.c long.c huge.c
	same "$(report '.files[].problem' in)" 'binary binary has a line over 1 MB larger than 256 MB'
}

@test "every line of a long source has its own text" {
	seq 100 >a.c
	in_files a.c
	same "$(report '.files[].lines[].text' -C200 in)" "$(seq -s ' ' 100)"
}

@test "many events come in panels that fit, and a pipe can have colour" {
	small_program
	printf '%s\n' 'events: A B C D E F G H' fl=a.c fn=f "3$(printf ' 12345678%d' {1..8})" >in
	run -0 env COLUMNS=80 cg-annotate --aligned --show=all in
	(($(widest <<<"$output") <= 80))
	has "$output" '123,456,788     3  line 3'
	has "$(cg-annotate --color always in)" $'\033[1;31mline 3'
}

@test "a terminal gets heat colours and lines that fit" {
	small_program
	seq -f "line %g $(printf '界%.0s' {1..60})" 30 >a.c
	touch in
	run -0 on_terminal 60 'cg-annotate in'
	has "$output" $'\033[1;31mline 20'
	has "$output" $'\033[31mline 21'
	(($(plain <<<"$output" | widest) <= 60))
	lacks "$(on_terminal 60 'NO_COLOR=1 cg-annotate in')" $'\033'
}

@test "a program profiled with Valgrind has its hot line found" {
	printf '%s\n' 'int main(void) {' 'volatile int sum = 0;' \
		'for (int i = 0; i < 100000; i++) sum += i;' 'return 0; }' >loop.c
	cc -g loop.c -gdwarf-4 -o loop
	valgrind -q --tool=callgrind --callgrind-out-file=in ./loop
	same "$(report '.files[0].lines | max_by(.self.Ir // 0 | tonumber) | .line' in)" 3
}
