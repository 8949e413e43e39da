#!/usr/bin/env bats
# Causes and their sites: one test for each kind of regression.
# shellcheck disable=SC2016 # the dollars are jq's, and the backticks Markdown's

load helper
load diff
load blame

LIBC='/usr/lib/libc.so.6|malloc.c'

@test "a function's own change is on the line that rose, though lines moved" {
	lines a fl=/1/m.c fn=main '10 7' '11 9000' '12 40' '14 300' '15 5'
	lines b fl=/2/m.c fn=main '13 7' '14 9000' '15 40' '17 800' '18 5'
	same "$(first_site a b)" m.c:17
	same "$(ask '[.rows[] | .line, .self.Ir.before, .self.Ir.after]' --by line a b)" '["17","300","800"]'
}

@test "lines align by their callees and spacing when every cost changed" {
	lines a fl=m.c fn=main '1 1' '2 10' '2 > f 1 5' '4 20' '7 30' '7 > g 1 5' '8 11' fn=f '20 5' fn=g '30 5'
	lines b fl=m.c fn=main '1 2' '2 21' '2 > f 1 6' '4 41' '6 900' '10 61' '10 > g 1 6' '11 23' fn=f '23 6' fn=g '33 6'
	same "$(ask '[.rows[] | "\(.line) \(.self.Ir.before)"] | sort' --by line a b)" \
		'["1 1","10 30","11 11","2 10","23 5","33 5","4 20","6 0"]'
}

@test "a new call site is found among old ones that are costlier" {
	lines a fl=m.c fn=main '1 3' '2 50' '2 > f 100 1000' '4 51' '4 > f 100 1000' fn=f '9 2000'
	lines b fl=m.c fn=main '1 3' '2 50' '2 > f 100 1000' '3 9' '3 > f 30 300' '5 51' '5 > f 100 1000' fn=f '10 2300'
	same "$(ask '[.causes[0].sites[].line]' a b)" '["3","2","5"]'
}

@test "a call that is gone has BEFORE's line, or its place in AFTER under a patch" {
	lines a fl=m.c fn=main '1 3' '2 5' '3 9' '3 > f 30 300' '4 6' '5 7' fn=f '9 300'
	lines b fl=m.c fn=main '2 3' '3 5' '4 6' '5 7'
	same "$(first_site a b)" 'm.c:3 before'
	printf '%s\n' '--- a/m.c' '+++ b/m.c' '@@ -0,0 +1 @@' '+/* new */' '@@ -3 +3,0 @@' '-	f();' >fix.patch
	same "$(ask '.causes[0].sites[0]' --patch fix.patch a b)" \
		'{"file":"m.c","line":"4","edited":true,"removed":true,"text":"f();"}'
}

@test "a cache that never hits is blamed where its check went" {
	lines a fl=m.c fn=get '1 3' '2 400' '2 > same 100 900' '8 4' '8 > make 1 50' fn=same '20 900' fn=make '30 50'
	lines b fl=m.c fn=get '1 3' '2 200' '8 400' '8 > make 100 5000' fn=make '30 5000'
	same "$(cause 0 a b) $(first_site a b)" 'get>make 1 100 m.c:2'
}

@test "a pure rename is no row and no cause, also of a renamed caller and against a baseline" {
	lines a fl=m.c fn=main '1 3' '2 > old 5 90' fn=old '5 40' '6 > older 10 50' fn=older '9 50'
	lines b fl=m.c fn=main '1 3' '2 > new 5 90' fn=new '5 40' '6 > newer 10 50' fn=newer '9 50'
	cg-normalize --baseline a >baseline
	same "$(ask '[.rows, .causes]' a b) $(ask '[.rows, .causes]' baseline b)" '[[],[]] [[],[]]'
	same "$(ask '.rows | length' --exact a b)" 4
}

@test "a renamed function that also changed is followed; another function in its place is not" {
	lines a fl=m.c fn=main '1 3' '2 > old 5 90' fn=old '5 40' '6 50'
	lines b fl=m.c fn=main '1 3' '2 > new 5 190' fn=new '5 40' '6 150'
	lines c fl=m.c fn=main '1 3' '2 > other 5 190' fn=other '25 40' '26 150'
	same "$(cause 0 a b) $(first_site a b)" 'new> 5 5 m.c:6'
	same "$(cause 0 a c) $(first_site a c)" 'main>other 0 5 m.c:2'
}

@test "a lost fast path is blamed, with its fallback beside it" {
	lines a fl=m.c fn=main '1 > try 100 3000' '2 > slow 2 100' fn=try '10 1000' '11 > store 98 2000' \
		fn=slow '20 100' fn=store '30 2000'
	lines b fl=m.c fn=main '1 > try 100 1000' '2 > slow 100 5000' fn=try '10 1000' fn=slow '20 5000'
	same "$(cause 0 a b) $(first_site a b)" 'try>store 98 0 m.c:11'
	same "$(jq -c '.causes[0] | [.fallback.callee.function, .inclusive.Ir.delta, .estimate.Ir]' report.json)" \
		'["slow","2900","2900"]'
	has "$(cg-diff a b)" '98 -> 0 calls, against 2 -> 100 there; together they cost 2,100 -> 5,000'
}

# library FILE OBJECT COST CALLBACK_COST: main calls a library, which calls back.
library() {
	lines "$1" ob=app fl=m.c fn=main '1 5' "7 > $2|sort.c|sort 10 $(($3 + $4))" fn=order "20 $4" \
		"ob=$2" fl=sort.c fn=sort "90 $3" "91 > app|m.c|order 50 $4"
}

@test "a change inside a library is at the user's call, unless it is in a callback or the library is new" {
	library a /usr/lib/libs.so.1 1000 500
	library b /usr/lib/libs.so.1 3000 500
	library c /usr/lib/libs.so.1 1000 900
	library d /usr/lib/libs.so.2 3000 500
	same "$(cause 0 a b) $(first_site a b)" 'main>sort 10 10 m.c:7'
	same "$(ask '[.causes[] | .caller.function, .estimate.Ir]' a c)" '["order","400"]'
	same "$(cause 0 a d)" 'sort> 10 10'
}

@test "start-up code, which no user's code calls, keeps its cause" {
	lines a ob=/lib/ld.so fn=start '1 10' "2 > $LIBC|getenv 1 50" ob=/usr/lib/libc.so.6 fl=malloc.c fn=getenv '5 50'
	lines b ob=/lib/ld.so fn=start '1 10' "2 > $LIBC|getenv 1 90" ob=/usr/lib/libc.so.6 fl=malloc.c fn=getenv '5 90'
	same "$(cause 0 a b)" 'getenv> 1 1'
}

@test "a call in an inlined library header is at the user's line before it" {
	local vector=fi=/usr/include/c++/12/vector
	lines a fl=m.cc fn=main '3 10' '4 20' "$vector" '900 5' fe=m.cc '9 30'
	lines b fl=m.cc fn=main '3 10' '4 20' "$vector" '900 5' "901 > $LIBC|malloc 9 900" fe=m.cc '9 30' \
		ob=/usr/lib/libc.so.6 fl=malloc.c fn=malloc '5 900'
	same "$(first_site a b)" m.cc:4
	{ edit m.cc 3 3 'a();' 'b();' && printf '%s\n' '@@ -6 +6 @@' '-v.reserve(9);' '+v.clear();'; } >fix.patch
	same "$(first_site --patch fix.patch a b)" 'm.cc:6 edited'
}

@test "the user's code that is inlined into a template is the site" {
	sorts() {
		lines "$1" fl=m.cc fn=main '3 10' "4 > |/usr/include/algorithm|std::sort<T> 1 $((2 * $2))" \
			fl=/usr/include/algorithm 'fn=std::sort<T>' "70 $2" fi=m.cc "30 $2"
	}
	sorts a 100
	sorts b 400
	same "$(cause 0 a b) $(first_site a b)" 'main>std::sort<T> 1 1 m.cc:30'
}

@test "of many edits, the one where the change starts is first" {
	lines a fl=/1/src/m.c fn=main '1 4' '3 100' '10 200' '20 300' '21 1000' '22 500' '30 9'
	lines b fl=/2/src/m.c fn=main '1 4' '3 100' '10 200' '20 900' '21 3000' '22 1500' '30 9'
	{
		edit src/m.c 10 10 'x = 1;' 'y = 1;'
		printf '%s\n' '@@ -20 +20 @@' '-for (i = 0; i < n; i++) {' '+for (i = 0; i < 3 * n; i++) {'
		printf '%s\n' '@@ -22 +22 @@' '-x++;' '+y++;'
	} >fix.patch
	same "$(first_site a b)" m.c:21
	same "$(first_site --patch - a b <fix.patch)" 'm.c:20 edited'
}

@test "a condition is blamed for the lines that it guards, and the line after them is not" {
	lines a fl=m.c fn=main '1 4' '3 900' '4 1' '5 2' '5 > grow 2 100' '7 900' fn=grow '20 100'
	lines b fl=m.c fn=main '1 4' '3 900' '4 1' '5 40' '5 > grow 40 2000' '7 900' fn=grow '20 2000'
	{ edit m.c 3 3 'if (n > 64) {' 'if (n > 2) {' && printf '%s\n' '@@ -7 +7 @@' '-x++;' '+y++;'; } >fix.patch
	same "$(first_site --patch fix.patch a b) $(jq .unedited report.json)" 'm.c:3 edited null'
}

@test "an edit to an argument is blamed for its callee's cost" {
	lines a fl=m.c fn=main '1 4' '2 3' '2 > spin 1 100' '5 2' fn=spin '20 100'
	lines b fl=m.c fn=main '1 4' '2 3' '2 > spin 1 900' '5 2' fn=spin '20 900'
	{ edit m.c 2 2 'spin(1);' 'spin(9);' && printf '%s\n' '@@ -5 +5 @@' '-x++;' '+y++;'; } >fix.patch
	same "$(ask '[.causes[0].sites[].line]' --patch fix.patch a b)" '["2","20"]'
}

@test "harmless edits and comments explain nothing, and the report says so" {
	lines a fl=m.c fn=main '1 4' '2 3' '20 100'
	lines b fl=m.c fn=main '1 4' '2 3' '20 900'
	{ edit m.c 1 1 'x++;' 'y++;' && printf '%s\n' '@@ -19 +19 @@' '-/* a */' '+// b'; } >fix.patch
	same "$(ask '[.unedited, (.causes[0].sites[] | .line, .guess)]' --patch fix.patch a b)" '[true,"1",true,"20",null]'
	has "$(cg-diff --annotations --patch fix.patch a b)" 'file=m.c,line=20,'
	same "$(edit other.c 1 1 'x++;' 'y++;' | first_site --patch - a b)" m.c:20
	has "$(cg-diff --patch fix.patch a b)" 'No edit in the patch'
	same "$(ask .unedited a b)" null
}

@test "a changed macro or constant is found by its uses, also through other macros" {
	lines a fl=m.c fn=main '2 4' '3 300' '4 5' '4 > flush 5 500' fn=flush '7 500'
	lines b fl=m.c fn=main '2 4' '3 300' '4 50' '4 > flush 50 5000' fn=flush '7 5000'
	printf '%s\n' '#include "m.h"' 'int main(void) {' '	if (IS_FULL(n))' '		flush();' >m.c
	for definition in '#define ROOM %s' 'static const int ROOM = %s;' 'enum { ROOM = %s };' 'const ROOM: usize = %s;'; do
		# shellcheck disable=SC2059 # the definition is a format
		printf "#define UNUSED 2\\n\\n$definition\\n%s\\n%s\\n" 2 "#define IS_FULL(n) \\" '	((n) > ROOM)' >m.h
		{
			edit m.h 1 1 '#define UNUSED 1' '#define UNUSED 2'
			printf '%s\n' '@@ -3 +3 @@' "-${definition/\%s/20}" "+${definition/\%s/2}"
		} >fix.patch
		same "$(ask '[.causes[0].sites[] | "\(.file):\(.line)"]' --patch fix.patch a b)" '["m.h:3","m.c:3","m.c:4"]'
	done
	edit m.h 5 5 '	((n) > 9 * ROOM)' '	((n) > ROOM)' >fix.patch
	same "$(first_site --patch fix.patch a b)" 'm.h:5 edited'
	edit m.h 1 1 '#define UNUSED 1' '#define UNUSED 2' >fix.patch
	same "$(first_site --patch fix.patch a b)" m.c:4
}

@test "with no sources, the only edit to a header is a guess" {
	lines a fl=m.c fn=main '2 4' '20 300'
	lines b fl=m.c fn=main '2 4' '20 900'
	{ edit m.c 2 2 'x++;' 'y++;' && edit m.h 7 7 '#define N 1' '#define N 3'; } >fix.patch
	has "$(cg-diff --patch fix.patch a b)" 'at m.h:7 (edited, a guess'
}

@test "against a baseline, AFTER's lines and the patch give the sites" {
	lines a fl=m.c fn=main '2 50' '2 > f 100 1000' fn=f '9 1000'
	lines b fl=m.c fn=main '2 50' '2 > f 100 1000' '3 9' '3 > f 30 300' '6 9' '6 > f 5 50' fn=f '11 1350'
	cg-normalize --baseline a >baseline
	printf '%s\n' '--- m.c' '+++ m.c' '@@ -2,0 +3 @@' '+f();' >fix.patch
	same "$(first_site baseline b)" m.c:2
	same "$(first_site --patch fix.patch baseline b)" 'm.c:3 edited'
	same "$(first_site <(cg-normalize --baseline "$C/before.out") "$C/after.out" | cut -d: -f1)" app.c
	same "$(ask '[.rows[0].function, .notes[0]]' --by line baseline b)" \
		'["f","the rows are functions, since one side has no lines"]'
}

@test "a trifling edit is at most a guess, and gives way to the edit of a sibling cause" {
	local library=fi=/usr/include/c++/12/string
	lines a ob=app fl=m.cc fn=main '6 2' '7 900' '22 500' "$library" '90 1' fi=idx.h '6 500' "$library" '95 1'
	lines b ob=app fl=m.cc fn=main '6 2' '7 900' '22 500' "$library" '90 1' '90 > app|m.cc|copy 500 60000' \
		fi=idx.h '6 500' "$library" '95 1' '95 > app|m.cc|drop 500 40000' fl=m.cc fn=copy '40 60000' fn=drop '50 40000'
	cg-normalize --baseline a >baseline
	edit m.cc 6 6 'long n = 0;' 'long n{0};' >fix.patch
	same "$(ask '[.causes[].sites[] | select(.edited) | .guess]' --patch fix.patch baseline b)" '[true]'
	edit idx.h 6 6 'void add(const string &word)' 'void add(string word)' >>fix.patch
	for before in baseline a; do
		same "$(first_site --patch fix.patch $before b)" 'idx.h:6 edited'
		run -0 cg-diff --annotations --patch fix.patch $before b
		has "$output" 'file=idx.h,line=6,'
		lacks "$output" 'file=m.cc,line=6,'
	done
}

@test "a change to most functions is said to be spread" {
	program() {
		awk -v extra="$1" 'BEGIN { print "events: Ir\nfn=main"
			for (i = 1; i <= 20; i++) print "cfn=f" i "\ncalls=1 1\n1 " 100 + extra
			for (i = 1; i <= 20; i++) print "fn=f" i "\n" i + 1 " " 100 + extra }'
	}
	program 0 >a
	program 7 >b
	same "$(ask .widespread a b)" true
	has "$(cg-diff a b)" 'the change is spread over the program'
	same "$(cg-diff --annotations a b 2>/dev/null)" '::error title=Ir +7.00%25::The change is spread over the program.'
	same "$(ask .widespread "$C/before.out" "$C/after.out")" null
	# A large function that is no longer inlined is a part of such a change.
	printf 'fn=main\n1 9000\n' >>a
	printf 'fn=main\ncfn=big\ncalls=1 1\n1 12000\nfn=big\n50 12000\n' >>b
	same "$(ask '[.causes[0].callee.function, .widespread]' a b)" '["big",true]'
}

@test "the estimates in a report add up to the change" {
	cg-diff "$BUILDS"/gxx/before* "$BUILDS"/gxx/after* | tr -d , >report
	same "$(awk '/^ *estimate/ { on = 1 } /^$/ { on = 0 } on && $1 ~ /^[-+][0-9]+$/ { sum += $1 } END { print sum }' report)" 359932
}

# Each estimate is held against the figures beside it, and against what its caller costs.
@test "no estimate exceeds the exact figures, in random programs with recursion" {
	for seed in $(seq 40); do
		for side in 0 1; do
			awk -v seed="$seed" -v changed=$side -f "$ROOT/tests/random-program.awk" >$side
			cg-totals --json --fold --inclusive $side
		done
		cg-diff --json 0 1
	done >reports.json
	run -0 jq -sc '
		def size: if . < 0 then -. else . end;
		def within($bound): . * $bound > 0 and size <= ($bound | size);
		[range(0; length; 3) as $i | .[$i + 2] as $report
		| ([.[$i, $i + 1].rows[]] | group_by(.function)
			| map({key: .[0].function, value: (map(.inclusive.Ir | tonumber) | max)}) | from_entries) as $costs
		| (([$report.causes[].estimate.Ir, $report.unexplained.Ir | tonumber] | add) == ($report.total.Ir.delta | tonumber)),
		  ($report.causes[] | .callee as $callee | (.estimate.Ir | tonumber) as $estimate
			| (.inclusive.Ir | del(.percent) | map_values(tonumber)) as $cost | (.calls | map_values(tonumber)) as $calls
			| ($estimate | size) <= ([$cost.before, $cost.after] | max) and ($estimate | size) <= $costs[.caller.function]
			  and ($estimate | within(if $callee or $calls.before * $calls.after == 0 then $cost.delta
				else $cost.after - ($cost.before * $calls.after / $calls.before | floor) end)))]
		| [all, length > 200]' reports.json
	same "$output" '[true,true]'
}

@test "source text is quoted, inert, and read only under the allowed directories" {
	mkdir src work
	printf 'int x;\r\n\tp = `a` | <b>@c \033[31m 100%%;\r\n' >src/m.c
	lines a "fl=$PWD/src/m.c" fn=main '1 1' '2 5'
	lines b "fl=$PWD/src/m.c" fn=main '1 1' '2 9'
	has "$(cg-diff a b)" 'at m.c:2 (+4): p = `a` | <b>@c \x1b[31m 100%;'
	has "$(cg-diff --by line a b | tail -1)" '@c \x1b[31m 100%;'
	has "$(cg-diff --markdown a b)" '`m.c:2` (+4)<br>`` p = `a` \| <b>@c \x1b[31m 100%; ``'
	has "$(cg-diff --markdown --by line a b | tail -1)" '`` p = `a` \| <b>@c \x1b[31m 100%; ``'
	cd work
	same "$(ask '.causes[0].sites[0].text' ../a ../b)" null
	has "$(ask '.causes[0].sites[0].text' -I ../src ../a ../b)" 'p = `a`'
}

@test "the rows by line add up to the change, and follow the filters" {
	for build in gxx clang rust-mangled; do
		same "$(ask '([.rows[].self.Ir.delta | tonumber] | add) == (.total.Ir.delta | tonumber)' \
			--by line "$BUILDS/$build"/before* "$BUILDS/$build"/after*)" true
	done
	same "$(ask '[.rows[].self.Ir.delta | tonumber] | add' --by line -f lookup "$C/before.out" "$C/after.out")" 5000
	fails_with 'function or line' cg-diff --by file "$C/before.out" "$C/after.out"
}

@test "annotations are escaped, and name files from the top of the repository" {
	mkdir -p repository/{.git,src}
	echo 'x++;' >'repository/src/a,b:c%.c'
	lines a "fl=$PWD/repository/src/a,b:c%.c" 'fn=a::b%' '1 100'
	lines b "fl=$PWD/repository/src/a,b:c%.c" 'fn=a::b%' '1 150'
	cd repository/src
	run -1 cg-diff --annotations --limit 1% ../../a ../../b
	same "$output" '::error file=src/a%2Cb%3Ac%25.c,line=1,title=Ir +50.00%25::about +50 from a::b%25: own cost 100 -> 150'
	same "$(cg-diff --annotations --limit 60% ../../a ../../b)" ''
	has "$(cg-diff --annotations ../../b ../../a)" '::notice file=src/'
	touch .git ../.gitmodules
	has "$(cg-diff --annotations ../../a ../../b)" '::error file=src/'
}

@test "annotations take a path from the patch, and a suite's have the benchmark's name" {
	mkdir a b
	lines a/parse fl=/1/src/m.c fn=main '1 100'
	lines b/parse fl=/2/src/m.c fn=main '1 150'
	edit src/m.c 1 1 'x++;' 'x *= 3;' >fix.patch
	run -1 cg-diff --each --annotations --limit 1% --patch fix.patch a b
	same "$output" '::error file=src/m.c,line=1,title=parse%3A Ir +50.00%25::about +50 from main: own cost 100 -> 150'
}
