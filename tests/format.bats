#!/usr/bin/env bats
# The Callgrind format, as its producers write it.

load helper

# profile LINE...: writes the file "in".
profile() {
	printf '%s\n' "$@" >in
}

# records FILTER [FILE]: what the jq filter makes of each record, with blanks between.
records() {
	cg-inspect --jsonl "${2:-in}" | jq -r "$1" | paste -sd ' '
}

# calls FILTER [FILE]: likewise for calls and jumps.
calls() {
	records "select(.target) | $1" "${2:-in}"
}

parts() {
	cg-inspect --summary --json in | jq -r ".parts[] | $1" | paste -sd ' '
}

# refused 'LINE: KIND' LINE...
refused() {
	profile "${@:2}"
	fails_with "cg-inspect: in:$1: " cg-inspect --check in
	fails_with "cg-totals: in:$1: " cg-totals in
}

# Numbers and positions

@test "numbers are decimal or hexadecimal, up to 2^64-1" {
	profile 'events: A B C' 'fn=f' '0x10 0xfF 007 18446744073709551615'
	same "$(records '.positions.line, .values[]')" '16 255 7 18446744073709551615'
	refused '2: resource' 'events: Ir' '1 18446744073709551616'
	refused '2: resource' 'events: Ir' '1 -18446744073709551616'
	refused '2: resource' 'events: Ir' '1 0x10000000000000000'
	refused '2: resource' 'events: Ir' '1 340282366920938463463374607431768211457'
	refused '2: resource' 'events: Ir' '18446744073709551616 1'
	refused '3: resource' 'events: Ir' '18446744073709551615 1' '+1 1'
	refused '3: resource' 'events: Ir' 'cfn=g' 'calls=18446744073709551616 1' '1 1'
}

@test "sums never wrap" {
	profile 'events: Ir' 'fn=f' {1,2,3}' 18446744073709551615'
	same "$(cg-totals --sum in)" 55340232221128654845
	{ echo 'events: Ir' && yes '1 9999999' | head -n 100000; } >in
	same "$(cg-totals --sum in)" 999999900000
}

@test "costs may be negative, dots, or left out" {
	profile 'events: A B C' 'fn=f' '1 -5 . 2' '2 1' '3' $' \t4\t\t-0  -18446744073709551615 \t'
	same "$(records '[.values[]] | join(",")')" '-5,0,2 1,0,0 0,0,0 0,-18446744073709551615,0'
}

@test "extra costs, fractions and * are syntax errors" {
	for line in '1 2 3' '1 2.5' '1 *' '1 +2' '1 1e3' '1 0x' '1 -' '1 2x' '1.5 2' '** 2' '+ 2'; do
		refused '3: syntax' 'events: Ir' 'fn=f' "$line"
		refused '4: syntax' 'events: Ir' 'cfn=g' 'calls=1 1' "$line"
	done
}

@test "each position has its own base, which survives fn= but not a part" {
	profile 'positions: instr bb line' 'events: Ir' 'fn=f' '0x10 +3 7 1' 'fn=g' '+0x10 * -2 1' \
		'positions: bb' 'events: Ir' 'fn=g' '+1 1'
	same "$(records '.positions | tojson')" \
		'{"instr":"16","bb":"3","line":"7"} {"instr":"32","bb":"3","line":"5"} {"bb":"1"}'
	refused '3: syntax' 'events: Ir' '5 1' '-6 1'
	refused '1: syntax' 'positions: line instr' 'events: Ir'
	refused '3: syntax' 'positions: instr line' 'events: Ir' '5'
}

@test "only a self line moves the base" {
	profile 'events: Ir' 'fn=f' '10 1' 'cfn=g' 'calls=1 +50' '+1 5' 'jump=1 +7' '+2' '+3 1'
	same "$(records '.positions.line, .target.positions.line // empty')" '10 11 60 12 17 13'
}

@test "pprof's call targets count from the self line before the latest" {
	run -0 cg-inspect --hex --kind call "$FIXTURES/corpus/gopprof/cpu.out"
	same "$(tail -n +2 <<<"$output" | cut -f 7 | paste -sd ,)" \
		"$(printf '0x4ce%s\n' '379 38' '3b5 39' '1b2 25' '1d9 28' '1c6 28' '459 18' '452 19' '1c6 28' |
			paste -sd ,)"
}

# Calls and jumps

@test "the line after calls= is no self cost, even with a count of 0" {
	profile 'events: Ir' 'fn=f' '1 1' 'cfn=g' 'calls=0 1' '' '# note' '2 50' 'rcalls=2 1' '2 7'
	same "$(cg-totals --sum in)" 1
	same "$(calls '.count, .values.Ir, .line')" '0 50 8 2 7 10'
	refused '4: syntax' 'events: Ir' 'cfn=g' 'calls=1 1' 'fn=h' '1 1'
	refused '2: syntax' 'events: Ir' 'calls=1 1' '1 1'
	refused '3: syntax' 'events: Ir' 'cfn=g' 'calls=-1 1' '1 1'
}

@test "a target may be missing, or have extra columns" {
	profile 'events: Ir' 'fn=f' 'cfn=g' 'calls=1 4 0 0' '1 1' 'calls=2' '1 1'
	same "$(calls '.count, .target.positions.line')" '1 4 2 0'
}

@test "a callee is named by the lines since the last call, in any order" {
	profile 'events: Ir' 'ob=o' 'fl=a.c' 'fn=f' \
		'cfn=lost' 'cfn=g' 'cfl=b.c' 'cob=p' 'calls=1 1' '1 1' \
		'calls=1 1' '1 1' \
		'cfn=h' 'calls=1 1' '1 1' \
		'fi=i.h' 'cfn=inlined' 'calls=1 1' '1 1' \
		'cfl=' 'cfn=native' 'calls=1 1' '1 1' \
		'cob=lost' 'cfi=lost' 'fn=next' 'cfn=k' 'calls=1 1' '1 1'
	same "$(calls '.target | [.object, .file, .function] | join(":")')" \
		'p:b.c:g p:b.c:g o:a.c:h o:i.h:inlined o::native o:a.c:k'
}

@test "a callee with no block is the one function of its file and name" {
	profile 'events: Ir' 'ob=app' 'fl=a.go' 'fn=main' '1 1' 'cfn=g [1/2]' 'calls=2 1' '1 5' \
		'cfn=twice' 'calls=1 1' '1 1' 'ob=lib' 'fn=g' '1 5' 'fn=twice' '1 1' 'ob=other' 'fn=twice' '1 1'
	same "$(calls .target.function)" 'g [1/2] twice'
	same "$(cg-totals --inclusive --json in |
		jq -r '[.rows[] | "\(.object):\(.function)=\(.calls)"] | sort | join(" ")')" \
		'app:main=0 app:twice=1 lib:g=2 lib:twice=0 other:twice=0'
}

@test "call costs are kept as written" {
	profile 'events: Ir' 'fn=f' '1 1' 'cfn=g' 'calls=1 1' '1 18446744073709551000' 'fn=g' '1 2'
	same "$(calls .values.Ir)" 18446744073709551000
}

@test "jumps and branches, in both spellings" {
	profile 'events: Ir' 'fl=a.c' 'fn=f' 'jfi=(1) b.c' 'jfn=(2) g' 'jump=3 9' '1' \
		'jcnd=7/5 8' '2' 'jcnd=5 2 8' '3' 'fl=(1)' 'fn=(2)' '1 1'
	same "$(calls '[.kind, .count, .taken, .target.file, .target.function] | join(":")')" \
		'jump:3::b.c:g branch:5:7:a.c:f branch:5:2:a.c:f'
	same "$(records 'select(.kind == "self") | .file, .function')" 'b.c g'
	refused '3: syntax' 'events: Ir' 'jump=1 1' '1 5' '1 1'
}

# Functions and files

@test "a function is its object, file and name, and a bare fn= makes none" {
	profile 'events: Ir' 'fl=a.c' 'fn=f' '1 1' 'fn=bare' 'fl=b.c' 'fn=f' '1 2' 'ob=o' 'fn=f' '1 4' \
		'ob=' 'fl=a.c' 'fn=f' '1 8'
	for option in --by=function --inclusive; do
		same "$(cg-totals "$option" --json in |
			jq -r '[.rows[] | [.object, .file, .function, .self.Ir] | join(":")] | join(" ")')" \
			':a.c:f:9 o:b.c:f:4 :b.c:f:2'
	done
}

@test "fi=, fe= and a lone fl= change only the source file" {
	profile 'events: Ir' 'fl=a.c' 'fn=f' 'fi=i.h' '1 1' 'fe=j.h' '1 1' 'fn=g' '1 1' 'fl=b.c' '1 1'
	same "$(records '[.file, .function, .source_file] | join(":")')" \
		'a.c:f:i.h a.c:f:j.h a.c:g:a.c a.c:g:b.c'
	profile 'events: Ir' 'fi=a.py' 'fn=f' '1 1' 'fi=b.py' 'fn=g' '1 1'
	same "$(records '.file')" 'a.py b.py'
}

@test "in Callgrind's files, an fi= lasts only if it comes just before a self line" {
	local body=('events: Ir' 'fl=a.c' 'fn=f' '1 1' 'fi=i.h' 'cfn=g' 'calls=1 1' '7 1'
		'cfn=h' 'calls=1 1' '7 1' 'jump=1 1' '8' '2 1' 'fi=i.h' '3 1' 'cfn=k' 'calls=1 1' '4 1'
		'totals: 3')
	local filter='[.source_file, .target.file // empty] | join(">")'

	profile 'creator: callgrind-3.19.0' "${body[@]}"
	same "$(records "$filter")" 'a.c i.h>a.c i.h>a.c a.c>a.c a.c i.h i.h>i.h'
	profile "${body[@]}"
	same "$(records "$filter")" 'a.c i.h>i.h i.h>i.h i.h>i.h i.h i.h i.h>i.h'
}

# Names

@test "an id is (digits), stripped once, in one of three tables" {
	profile 'events: Ir' 'ob=(0) o' 'fl=(0) a.c' 'fn=(0) (7) seven' '1 1' 'fn=(below main)' '1 1' \
		'fn=(eval 1)[t.pl:5]' '1 1' 'cob=(0)' 'cfi=(0)' 'cfn=(0)' 'calls=1 1' '1 1'
	same "$(records '.target // . | [.object, .file, .function] | join(":")')" \
		'o:a.c:(7) seven o:a.c:(below main) o:a.c:(eval 1)[t.pl:5] o:a.c:(7) seven'
}

@test "ids last for one file, across parts, and the last definition wins" {
	profile 'events: Ir' 'frfn=(1) f' 'fn=(1)' '1 1' 'events: Ir' 'fn=(1)' '1 1' 'fn=(1) g' 'fn=(1)' '1 1'
	same "$(records .function)" 'f f g'
	printf 'events: Ir\nfn=(1)\n1 1\n' >next
	fails_with 'next:2: syntax' cg-totals in next
}

@test "an undefined id is an error, but one warning in Callgrind's files" {
	refused '3: syntax' 'events: Ir' 'fl=(176) a.c' 'fn=(176)' '1 1'
	profile 'creator: callgrind-3.19.0' 'events: Ir' 'fn=(176)' '1 1' 'fn=(177)' '1 1' 'totals: 2'
	same "$(records .function 2>warnings)" '???176 ???177'
	same "$(jq -r .warning.line warnings)" 3
}

@test "nested ids are expanded" {
	profile 'events: Ir' 'fn=(2) main' 'fn=(4) work' "fn=(6) (4)'2'(2)" '1 1' "fn=(7) (2)'(4)'(2)" \
		'1 1' 'fn=(8) (4)' '1 1' "fn=(9) (4)'x" '1 1'
	same "$(records .function)" "work'2'main main'work'main work (4)'x"
}

@test "a name is the bytes to the end of its line, less outer blanks" {
	profile 'events: Ir' $'fn=  a #b=c: \\d \t\r' '1 1' 'fn=' '1 1' $'fn=(1)\tcaf\xe9' '1 1'
	same "$(records '"<\(.function)>"')" '<a #b=c: \d> <> <caf\xe9>'
}

@test "bb=, ln= and rec= are skipped, and anything else unknown is unsupported" {
	profile 'version: 1' 'events: Ir' 'fn=f' 'bb=0x10 3' 'ln=4' 'rec=2' '1 1'
	same "$(cg-totals --sum in)" 1
	for line in 'xyz=1' 'fnn=f' 'call=1 1' 'cfx=(1)' 'f=1'; do
		refused '2: unsupported' 'events: Ir' "$line" '1 1'
	done
	refused '1: unsupported' 'positions: column' 'events: Ir'
	refused '1: unsupported' 'version: 2' 'events: Ir'
}

# Headers and parts

@test "headers come in any order, and unknown ones are kept" {
	profile 'colour: deep blue' $'events: Time_(10ns)\tcpu(ms)' 'positions: instr' 'fn=f' '1 1'
	same "$(parts '.events, .positions, .headers[0] | tojson')" \
		'["Time_(10ns)","cpu(ms)"] ["instr"] {"key":"colour","value":"deep blue","line":"1"}'
	refused '1: syntax' 'fn=f' '1 1'
	refused '1: syntax' 'events:' 'fn=f'
}

@test "Cachegrind's command may run over several lines" {
	profile 'desc: I1 cache: 1 B' 'cmd: ./app one' 'two' '3 4' 'fn=five' 'events: Ir' 'fl=a.c' 'fn=f' \
		'1 1' 'summary: 1'
	same "$(parts '.command, .total.Ir')" './app one\ntwo\n3 4\nfn=five 1'
}

@test "a script in the command of Cachegrind or xtree may look like headers" {
	profile 'cmd: python -c if x:' 'else:' 'y: int' '  y = 1' 'version: 2' 'try:' 'events: Ir' 'fn=f' \
		'1 1' 'summary: 1'
	same "$(parts '.command, .total.Ir')" 'python -c if x:\nelse:\ny: int\ny = 1\nversion: 2\ntry: 1'
	same "$(parts '.headers[].key')" 'cmd events summary'
	profile 'creator: xtree-1' 'cmd: ls a' 'b c' 'try:' '' 'positions: line' 'event: A : bytes' \
		'events: A' 'fn=f' '1 2' 'totals: 2'
	same "$(parts '.command, .total.A')" 'ls a\nb c\ntry: 2'
	profile 'cmd: app' 'host: db1' 'events: Ir' 'fn=f' '1 1'
	same "$(parts '.command, .headers[].key')" 'app cmd host events'
	refused '3: syntax' 'creator: callgrind-3.19.0' 'cmd: app' 'more' 'events: Ir'
}

@test "a callee of old Xdebug, which has no cfl=, is the one function of its name" {
	body=('events: Time' 'fl=php:internal' 'fn=php::sort' '4 30' 'fl=lib.php' 'fn=f' '3 50'
		'cfn=php::sort' 'calls=1 0 0' '4 30' 'fl=index.php' 'fn={main}' 'summary: 100' '0 20' 'cfn=f'
		'calls=1 0 0' '7 80')
	profile 'version: 0.9.6' 'cmd: index.php' 'part: 1' "${body[@]}"
	for copy in cat cg-normalize 'cg-normalize --baseline'; do
		same "$($copy in | cg-graph --folded | sort | xargs)" '{main} 20 {main};f 50 {main};f;php::sort 30'
	done
	profile 'version: 1' "${body[@]}"
	same "$(cg-totals --inclusive --json in | jq '.rows | length')" 5
}

@test "Cachegrind's default output is truncated without its summary:, even at the end of a line" {
	whole=$FIXTURES/corpus/cachegrind/vg327-default.out
	for lines in 1000 2500 -1; do
		head -n "$lines" "$whole" >in
		fails_with 'truncated: the profile ends without its summary: line' cg-totals in
		fails_with truncated cg-diff --limit 2% "$whole" in
	done
	same "$(cg-totals --partial --sum in)" 118213
	profile 'cmd: ./app' 'events: Ir' 'fl=a.c' 'fn=f' '1 5'
	same "$(cg-totals --sum in 2>&1)" 5
}

@test "a header after a body or a totals:, or a second events:, starts a part" {
	profile 'creator: x' 'cmd: app' 'part: 1' 'events: A B' 'fn=f' '1 1 10' 'summary: 1' \
		'part: 1' 'events: B A' 'fn=f' '1 20 2' 'totals: 20 2' \
		'events: A B' 'totals: 0' 'events: A B' 'events: A B' 'fn=f' '1 4 40'
	same "$(parts '[.producer, .command, .total.A] | join(":")')" 'x:app:1 x:app:2 x:app:0 x:app:0 x:app:4'
	same "$(cg-totals --sum --event all in)" $'7\t70'
}

@test "summary: is kept as written, and never trusted" {
	for summary in 0 99 '' 18446744073709551615 '1 2 3' '-4'; do
		profile 'events: Ir Dr' "summary: $summary" 'fn=f' '1 9 1'
		same "$(cg-totals --sum in 2>&1)" 9
		same "$(parts '.headers[1].value')" "$summary"
	done
}

@test "a wrong totals: is an error in Valgrind's files, and a warning in others" {
	for creator in callgrind-3.19.0 xtree-1; do
		refused '5: syntax' "creator: $creator" 'events: A B' 'fn=f' '1 9 1' 'totals: 9 2'
		fails_with --partial cg-totals in
		same "$(cg-totals --partial --sum in)" 9
	done
	profile 'events: Ir' 'fn=f' '1 9' 'totals: 8'
	same "$(cg-totals --sum in 2>warnings)" 9
	has "$(<warnings)" 'in:4: warning'
	profile 'creator: xtree-1' 'events: Ir' 'totals: (null)'
	same "$(cg-totals --sum in 2>&1)" 0
}

# truncated TOTAL TEXT: refused, but read up to that total under --partial.
truncated() {
	printf '%b' "$2" >in
	fails_with ': truncated: ' cg-totals in
	fails_with --partial cg-inspect --check in
	same "$(cg-totals --partial --sum in 2>warnings)" "$1"
	has "$(<warnings)" warning
}

@test "what shows that a file is truncated" {
	truncated 5 'events: Ir\nfn=f\n1 5\ncfn=g\ncalls=1 1\n'
	truncated 5 'events: Ir\nfn=f\n1 5\ncfn=g\ncal'
	truncated 5 'events: Ir\nfn=f\n1 5\ncfn=g\n'
	truncated 5 'events: Ir\nfn=f\n1 5\ncfn=g\ncalls=1 1\n+'
	truncated 5 'creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n'
	truncated 5 'creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n2 12'
	truncated 5 'creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\n2 0x'
	truncated 7 'creator: callgrind-3.19.0\nevents: Ir\nfn=f\n1 5\nevents: Ir\n1 2\ntotals: 2\n'
	truncated 5 'creator: xtree-1\nevents: Ir\nfn=f\n1 5\n'
	truncated 5 'creator: xdebug 3\nevents: Ir\nfn=f\n1 5\n'
	truncated 5 'desc: I1 cache: 1 B\ncmd: app\nevents: Ir\nfn=f\n1 5\n'
	truncated 5 'cmd: app\nevents: Ir\nfn=f\n1 5\n2 12'
}

@test "no cut passes in a file that says it ends in totals:, even between its parts" {
	part=('cmd: app' 'desc: Format: cg 2, ends in totals' 'events: Ir' 'fn=f' '1 15')
	profile "${part[@]}" '# another part follows' 'totals: 15' "${part[@]}" 'totals: 15'
	same "$(cg-totals --sum in 2>&1)" 30
	for lines in {3..12}; do
		head -n "$lines" in >short
		fails_with truncated cg-totals short
	done
	head -n 7 in >short
	fails_with 'ends before its last part' cg-totals short
	same "$(cg-totals --partial --sum short)" 15
	head -c -2 in >short
	fails_with truncated cg-totals short
	refused '6: syntax' "${part[@]}" 'totals: 16'
	profile 'events: Ir' 'fn=f' '1 15' '# another part follows' 'totals: 15'
	same "$(cg-totals --sum in 2>&1)" 15
}

@test "a missing final newline alone proves nothing" {
	same "$(printf 'events: Ir\nfn=f\n1 5' | cg-totals --sum 2>&1)" 5
	same "$(printf 'cmd: app\nevents: Ir\nfn=f\n1 5\n' | cg-totals --sum 2>&1)" 5
}

@test "--partial does not excuse a syntax error" {
	profile 'events: Ir' 'fn=f' '1 x' '2 1'
	fails_with 'in:3: syntax' cg-totals --partial in
}
