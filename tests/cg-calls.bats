#!/usr/bin/env bats
load helper
load views

MARKS='(if .estimated then "~" else "" end) + (if .repeated then "r" else "" end) +
	(if .cycle then "*" else "" end)'

# Each call as caller>callee:count=cost, with blanks between.
calls() {
	cg-calls --json "$@" |
		jq -r '.calls[] | "\(.caller.function)>\(.callee.function):\(.count)=\(.inclusive.Ir)" + '"$MARKS" |
		paste -sd ' '
}

# Each row of a tree as its depth, function and cost.
tree() {
	cg-calls --json --tree "$@" |
		jq -r '.calls[] | "\(.depth)\((if .tree == "callers" then .caller else .callee end).function)=" +
			(.inclusive.Ir // "-") + '"$MARKS" | paste -sd ' '
}

diamond() {
	profile >in <<-END
		main a 1 40
		main b 1 70
		a 10
		b 10
		a c 1 30
		b c 2 60
		c 30
		c d 6 60
		d 60
	END
}

@test "all calls come costliest first" {
	diamond
	same "$(calls in)" 'main>b:1=70 b>c:2=60 c>d:6=60 main>a:1=40 a>c:1=30'
	same "$(calls --top 2 in)" 'main>b:1=70 b>c:2=60'
	same "$(calls --floor 54 in)" 'main>b:1=70 b>c:2=60 c>d:6=60'
}

@test "a selection keeps both directions, or one" {
	diamond
	same "$(calls -f c in)" 'b>c:2=60 c>d:6=60 a>c:1=30'
	same "$(calls -f c --callers in)" 'b>c:2=60 a>c:1=30'
	same "$(calls -f c --callees in)" 'c>d:6=60'
	same "$(calls -f c --exclude-function b in)" 'c>d:6=60 a>c:1=30'
	fails_with "no function matches 'e'" cg-calls -f e in
}

@test "a pipe gets tab-separated rows, numbers first" {
	same "$(cg-calls --fold --callers -f rec_id "$REAL" | cut -f 1-5,10)" \
		$'#Ir\t%\tcalls\tcaller\tcallee\tnote\n2000\t0.16\t1000\tlookup\trec_id\t'
}

@test "--sites keeps each site and target apart" {
	printf '%s\n' 'positions: instr line' 'events: Ir' fl=a.c fn=f '1 1 9' cfn=g 'calls=1 64 7' \
		'16 3 2' 'calls=2 64 7' '16 3 2' 'calls=1 80 8' '16 3 1' fi=h.h cfi=a.c cfn=g 'calls=1 64 7' \
		'32 5 3' >in
	same "$(calls in)" 'f>g:5=8'
	same "$(cg-calls --sites --json in | jq -c '.calls[] | [.count, .site, .target]')" \
		'["3",{"file":"a.c","positions":{"instr":"16","line":"3"}},{"positions":{"instr":"64","line":"7"}}]
["1",{"file":"h.h","positions":{"instr":"32","line":"5"}},{"positions":{"instr":"64","line":"7"}}]
["1",{"file":"a.c","positions":{"instr":"16","line":"3"}},{"positions":{"instr":"80","line":"8"}}]'
	has "$(cg-calls --sites --hex in)" $'\t0x10\t3\t0x40\t7\tf\tg\ta.c\t'
	has "$(cg-calls --aligned -f g in)" 'a.c:3+'
	fails_with 'cannot show --sites' cg-calls --sites --tree in
}

@test "folding joins the sites of a function's parts, and drops the jumps between them" {
	same "$(calls --fold --sites -f hash "$REAL")" 'load>hash:1000=85900 lookup>hash:1000=85900'
	lacks "$(calls --fold --sites -f load "$REAL")" 'load>load'
}

@test "a block shows callers, the function and callees, with lines" {
	same "$(cg-calls --aligned -f lookup --top 1 "$REAL")" \
		'     Ir     %  calls  where     function
104,909  8.38      1  app.c:31    from main
104,909  8.38      1  app.c     lookup
 15,009  1.20                     (self)
 85,900  6.86  1,000  app.c:25      to hash.constprop.0
                                    to 2 more'
}

@test "a repeated call is flagged, capped, ranked last and has no cost for people" {
	same "$(calls -f "is_even'2" "$REAL")" \
		"is_odd>is_even'2:1=14989r* is_odd'2>is_even'2:999=1251821r* is_even'2>is_odd'2:999=1251821r*"
	has "$(cg-calls -f "is_even'2" "$REAL")" $'cycle 1, repeated, capped\n'
	run -0 cg-calls --aligned -f "is_even'2" "$REAL"
	lacks "$output" 1,251,821
	has "$output" '(cycle 1 as a whole)'
}

@test "a cycle's member is flagged, and JSON has the cycle as a whole" {
	same "$(cg-calls --json -f a "$CASES/mutual.cg" | jq -c '[.functions[0].cycle, .cycles[0].inclusive[]]')" \
		'["1","40"]'
}

@test "a wrapped cost is flagged" {
	has "$(cg-calls "$FIXTURES/corpus/callgrind/vg319-clientreq.out")" wrapped
	has "$(cg-calls --json --sites "$FIXTURES/corpus/callgrind/vg319-clientreq.out")" '"wrapped":true'
}

@test "no view of a Callgrind profile passes 100%" {
	for file in "$REAL" "$FIXTURES"/corpus/callgrind/vg319-{clientreq,cxx,allevents}.out; do
		for view in '' --fold --sites '--tree --fold' '--depth 30 --callers --callees --floor 0.1'; do
			# shellcheck disable=SC2086 # several options
			cg-calls $view "$file" | awk 'NR > 1 && $2 + 0 > 100 { exit 1 } END { exit NR < 2 }'
		done
	done
}

@test "a top-down tree is exact until a function is reached in two ways" {
	diamond
	same "$(tree in)" '0main=110 1b=70 2c=60 3d=40~ 1a=40 2c=30 3d=20~'
	same "$(tree -f c in)" '0c=90 1d=60'
	same "$(tree --depth 1 in)" '0main=110 1b=70 1a=40'
	same "$(tree --top 1 --exclude-function d in)" '0main=110 1b=70 2c=60'
	same "$(cg-calls --tree in | cut -f 1,3-5,8 | sed -n 5p)" $'40\t4\t3\td\testimated'
	run -0 cg-calls --tree --aligned in
	has "$output" $'~40   36.36     ~4  | ` d\n'
	has "$output" '~ is estimated'
}

@test "a bottom-up tree splits a cost among callers" {
	diamond
	same "$(tree --callers -f c in)" '0c=90 1b=60 2main=60 1a=30 2main=30'
	same "$(tree --callers -f d in)" '0d=60 1c=60 2b=40~ 3main=40~ 2a=20~ 3main=20~'
	same "$(tree --callers --depth 1 in)" '0d=60 1c=60 0c=30 1b=20~ 1a=10~ 0a=10 1main=10 0b=10 1main=10'
	same "$(cg-calls --callers --callees --depth 1 -f d in | cut -f 4,5 | xargs)" \
		'depth function 0 d -1 c 0 d'
}

@test "a tree goes once round a recursion, and folding joins its levels" {
	same "$(tree -f is_even "$REAL")" "0is_even=15004 1is_odd=14997 2is_even'2=14989 3is_odd'2=7992~"
	same "$(tree --fold -f fib "$REAL")" '0fib=72335'
}

@test "the roots cover a cycle that nothing calls" {
	printf '%s\n' 'a 5' 'b 3' 'a b 1 4' 'b a 1 1' | profile >in
	same "$(tree in)" '0a=8~ 1b=4~ 2a=1~'
}

@test "a thread is a root, although its first function is also called" {
	printf '%s\n' 'main 2' 'main clone 1 18' 'clone 18' 'clone work 1 99982' 'work 99982' | profile >in
	same "$(tree in)" '0clone=99982 1work=99964~'
}

@test "a call that costs more than its caller was given is an estimate" {
	printf '%s\n' 'main f 1 4' 'f g 1 6' 'g 6' | profile >in
	same "$(tree -f main in)" '0main=4 1f=4 2g=4~'
	same "$(cg-calls --tree in | awk '$5 == "f" { print $1, $3 }' | xargs)" '4 1 2 0'
}

@test "a call that costs more than its callee is scaled down, but not its count" {
	printf '%s\n' 'main f 400 50' 'f 40' | profile >in
	same "$(cg-calls --tree in | cut -f 1,3,5,8 | tail -n 1)" $'40\t400\tf\testimated'
}

@test "trees of stacks are exact at every level, recursion included" {
	printf '%s\n' 'main;a;c;d 5' 'main;b;c 20' 'main;b;c;e 1' 'main;b;c;c;d 2' | stacks >in
	same "$(tree in)" '0main=28 1b=23 2c=23 3c=2 4d=2 3e=1 1a=5 2c=5 3d=5'
	same "$(tree -f c in)" '0c=28 1d=5 1c=2 2d=2 1e=1'
	same "$(tree --callers -f d in)" '0d=7 1c=7 2a=5 3main=5 2c=2 3b=2 4main=2'
	same "$(tree --callers --depth 1 in)" '0c=20 1b=20 0d=7 1c=7 0e=1 1c=1'
	same "$(calls --sites --callers -f c in)" 'b>c:0=23 a>c:0=5 c>c:0=2r'
	lacks "$(cg-calls --aligned --tree in)" calls
}

@test "a folded tree of stacks looks through a function's parts" {
	printf '%s\n' 'main;f;g 1' 'main;f;f.cold;g 2' 'main;f;f.cold 4' | stacks >in
	same "$(tree --fold in)" '0main=7 1f=7 2g=3'
	same "$(tree --fold --callers -f g in)" '0g=3 1f=3 2main=3'
}

@test "the functions that carry a flat report's figures stay hidden" {
	printf '%s\n' 'events: Ir' ob=app fn=f '0 3' 'cob=<report>' cfn=below 'calls=0 0' '0 4' \
		'ob=<report>' fn=above cob=app cfn=f 'calls=6 0' '0 7' >in
	run -0 --separate-stderr cg-calls --json --sites -f f in
	same "$(jq -c '[.calls, (.functions[] | .inclusive.Ir, .calls)]' <<<"$output")" '[[],"7","6"]'
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" 'does not record who calls whom'
	same "$(tree in 2>/dev/null)" '0f=3~'
	same "$(tree -f f in 2>/dev/null)" '0f=7'
}

@test "a tree with exponentially many paths is cut, and says so" {
	awk -v OFMT=%.0f -v CONVFMT=%.0f 'BEGIN { for (i = 0; i < 60; i++) for (j = 0; j < 4; j++)
		print "f" i "." j % 2, "f" i + 1 "." int(j / 2), 1, 2 ^ 40
		print "f60.0", 2 ^ 41 "\nf60.1", 2 ^ 41 }' | profile >in
	cg-calls --tree --floor 0 in 2>notes | wc -l >count
	(($(<count) < 1001000))
	has "$(<notes)" 'not expanded'
	run -0 --separate-stderr cg-calls --tree in
	same "$stderr" ''
}

@test "a long chain is cut at depth 1000" {
	awk 'BEGIN { for (i = 0; i < 3000; i++) print "f" i, "f" i + 1, 1, 9; print "f3000 9" }' | profile >in
	same "$(cg-calls --tree --json in 2>/dev/null | jq -c '[.calls[-1].depth, .cut]')" '["1000",true]'
	(($(on_terminal 80 'cg-calls --tree in 2>/dev/null' | plain | widest) <= 80))
}

@test "every view fits a terminal" {
	for view in '' --sites '-f main' --tree '--callers --tree --floor 1'; do
		on_terminal 80 "cg-calls $view $FIXTURES/corpus/callgrind/vg319-cxx.out" | plain >shown
		(($(wc -l <shown) > 3 && $(widest <shown) <= 80))
	done
}

@test "a narrow terminal keeps the line of a call" {
	local name=a_function_with_a_name_that_alone_is_wider_than_the_room_for_it
	printf '%s\n' 'events: Ir' fl=a_long_file_name.c "fn=$name" cfn=g 'calls=1 1' '1234 5' >in
	has "$(on_terminal 80 'cg-calls -f g in')" name.c:1234
}

@test "at 80 columns a call site gives up its addresses before its file and line" {
	printf '%s\n' 'positions: instr line' 'events: Ir' fl=source_file.c fn=a_caller_with_a_long_name '1 1 9' \
		cfn=a_callee_with_a_long_name 'calls=1 123456789012 7' '123456789012 1234 5' >in
	has "$(COLUMNS=80 cg-calls --aligned --sites in)" '1  1234  source_file.c  a_caller_with_a'
}

@test "JSON holds no bare number, and names stay text" {
	for view in '' --sites '--tree --callers --callees'; do
		# shellcheck disable=SC2086 # several options
		cg-calls --json $view -f '*' "$REAL" | no_bare_numbers
	done
	printf 'events: Ir\nfl=\033.c\nfn=a\033[2J\ncfn=b\351\ncalls=1 1\n1 1\n' >in
	for view in '' --sites '-af*' -at; do
		run -0 cg-calls ${view:+"$view"} in
		has "$output" 'a\x1b[2J'
		lacks "$output" $'\033'
	done
}
