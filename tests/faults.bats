#!/usr/bin/env bats
# Extreme input, failing output, odd names and files as people save them.

load helper

CASES=$FIXTURES/cases
REAL=$FIXTURES/pairs/c/before.out

# Each way of showing a profile, as a command to which the file is added.
VIEWS=(cg-inspect 'cg-inspect --summary' cg-totals 'cg-totals --inclusive --fold' 'cg-totals --by line'
	'cg-calls --sites' 'cg-calls --aligned --tree' 'cg-annotate --tree=both' 'cg-diff other'
	'cg-diff --markdown other')
JSON_VIEWS=('cg-inspect --json' 'cg-inspect --jsonl' 'cg-totals --json --inclusive' 'cg-calls --json'
	'cg-annotate --json' 'cg-diff --json other')

# Runs a command in 1 GB of address space, with a time limit. Sanitizers need more of both.
bounded() {
	if [ -n "${SANITIZED:-}" ]; then
		timeout 600 "$@"
	else
		(ulimit -v 1048576 && exec timeout 60 "$@")
	fi
}

# generate PROGRAM: a profile, from an awk program that may use self() and call().
generate() {
	awk 'function self(f, cost) { printf "fn=%s\n1 %.0f\n", f, cost }
		function call(f, cost) { printf "cfn=%s\ncalls=1 1\n1 %.0f\n", f, cost }
		BEGIN { print "events: Ir"; '"$1"' }'
}

# repeated COUNT CHARACTER
repeated() {
	head -c "$1" /dev/zero | tr '\0' "$2"
}

# Limits

@test "an endless line is refused" {
	fails_with 'resource: a line is longer' bounded cg-totals /dev/zero
	fails_with '-:3: resource' bounded sh -c '{ printf "events: Ir\nfn=f\n1 "; yes | tr -dc y; } | cg-totals'
}

@test "endless headers, and an endless command, are refused" {
	fails_with 'resource: the headers' bounded sh -c 'yes desc: again | cg-totals'
	fails_with 'resource: the headers' bounded sh -c '{ echo cmd: app; yes again; } | cg-totals'
}

@test "names and events are read up to their limits, and refused past them" {
	{ printf 'events: Ir\nfn=' && repeated $((2 << 20)) n && printf '\n1 7\n'; } >in
	same "$(bounded cg-normalize in | bounded cg-totals --fold | cut -f 1 | xargs)" '#Ir 7'
	sed -i 's/^fn=/fn=n/' in
	fails_with 'in:2: resource: a name is longer' bounded cg-totals in
	printf 'events: %s\n1 %s\n' "$(echo e{1..256})" "$(echo {1..256})" >in
	same "$(cg-normalize in | cg-totals --sum --event all | xargs)" "$(echo {1..256})"
	sed -i 's/^events:/& e0/' in
	fails_with 'in:1: resource' cg-totals in
}

@test "ids near 2^64, and far apart, take no memory" {
	printf 'events: Ir\nfn=(18446744073709551615) f\nfn=(4294967295) g\nfn=(18446744073709551615)\n1 1\n' >in
	same "$(bounded cg-totals --sum --function f in)" 1
	echo 'fn=(18446744073709551616) h' >>in
	fails_with 'in:6: resource' bounded cg-totals in
	generate 'for (i = 1; i <= 200000; i++) self(sprintf("(%.0f) f%d", i * 4294967296, i), 1)' >in
	same "$(bounded cg-totals --sum in)" 200000
}

@test "names that double through nesting are refused" {
	generate 'self("(0) f", 1); for (i = 0; i < 64; i++) self("(" i + 1 ") (" i ")\047(" i ")", 1)' >in
	fails_with 'resource: a name is longer' bounded cg-totals in
	generate 'self("(0) f", 1); for (i = 0; i < 19; i++) self("(" i + 1 ") (" i ")\047(" i ")", 1)
		for (i = 0; i < 5000; i++) self("(99) (19)\047" i, 1)' >in
	fails_with 'resource: nested names' bounded cg-totals in
}

@test "formulas that double through nesting are refused" {
	{ for i in {0..14}; do
		echo "event: e$((i + 1)) = e$i + e$i + e$i + e$i"
	done && printf 'events: e0\n1 1\n'; } >in
	same "$(bounded cg-totals --sum --event e3 in)" 64
	fails_with resource bounded cg-totals --event e15 in
}

@test "a gzip bomb is refused, or read in little memory" {
	head -c 16M /dev/zero | gzip >zeros
	yes "# $(repeated 1000 x)" | head -n 16000 | gzip >comments
	for _ in {1..100}; do cat zeros; done >in
	fails_with resource bounded cg-totals in
	{ gzip -c "$CASES/nocmd.cg" && for _ in {1..70}; do cat comments; done; } >in
	same "$(bounded cg-totals --sum in)" 3
}

@test "a chain of a million functions" {
	generate 'n = 1000000; for (i = n; i > 0; i--) { self("f" i, 1); if (i > 1) call("f" i - 1, i - 1) }' >in
	same "$(bounded cg-totals --inclusive --fold --sort inclusive --top 2 in | cut -f 4 | xargs)" \
		'inclusive 1000000 999999'
	same "$(bounded cg-normalize --merge in | tail -n 1)" 'totals: 1000000'
	{ cat in && printf 'fn=f1\n1 7\n'; } >slower
	same "$(bounded cg-diff --json in slower | jq -r '.total.Ir.delta, .causes[0].caller.function' | xargs)" '7 f1'
}

@test "a cycle of a million functions" {
	generate 'n = 1000000; for (i = 0; i < n; i++) { self("f" i, 1); call("f" (i + 1) % n, n) }' >in
	same "$(bounded cg-totals --inclusive --top 1 --json in | jq -c '.cycles[] | [.size, .inclusive.Ir]')" \
		'["1000000","1000000"]'
	has "$(bounded cg-calls --tree in)" f999
	run -0 bounded cg-diff --limit 0 in in
}

@test "a large cycle of clones" {
	generate 'n = 100000; for (i = 0; i < 2 * n; i++) {
		self("f" i % n ".isra." int(i / n), 1); call("f" (i + 1) % n ".isra." int((i + 1) / n), 2 * n - i - 1) }
		self("main", 0); call("f1.isra.0", 0)' >in
	same "$(bounded cg-totals --inclusive --fold --top 1 --json in | jq -c '.cycles[] | [.size, .inclusive.Ir]')" \
		'["100000","200000"]'
}

@test "a graph with 2^50 paths" {
	generate 'for (i = 0; i <= 50; i++) for (side = 0; side < 2; side++) {
		self("f" i "_" side, i == 50 ? 2 ^ 50 : 0)
		for (to = 0; i < 50 && to < 2; to++) call("f" i + 1 "_" to, 2 ^ 49) }' >in
	same "$(bounded cg-totals --inclusive --sum --function f0_0 in)" $((1 << 50))
}

@test "a million parts" {
	generate 'for (i = 0; i < 1000000; i++) { if (i) print "events: Ir"; self("f", 1) }' >in
	same "$(bounded cg-totals --sum in)" 1000000
	same "$(bounded cg-totals --by part --sum in)" 1000000
	same "$(bounded cg-normalize in | bounded cg-totals --sum --part 999999)" 1
	has "$(bounded cg-inspect --json in | tail -n 2)" '"part":"999999"'
}

# Az and BY, like Aa and BB, have one value under the usual multiplicative hashes.
@test "names that would collide under a fixed hash, and one name in many files" {
	for pair in 'Az BY' 'Aa BB'; do
		generate "split(\"$pair\", half)"'; for (i = 0; i < 2 ^ 17; i++) {
			name = ""; for (bit = 1; bit < 2 ^ 17; bit *= 2) name = name half[1 + int(i / bit) % 2]
			self(name, 1) }' >in
		same "$(bounded cg-totals in | wc -l)" $((1 + (1 << 17)))
	done
	generate 'for (i = 0; i < 200000; i++) { print "fl=" i; self("f", 1) }' >in
	same "$(bounded cg-totals --inclusive in | wc -l)" 200001
}

@test "long names of one repeated piece are folded and shortened in good time" {
	for piece in "'" '<' '(' .cold ' [clone ' '@A' '#1' '[0' ::h; do
		printf 'fn=f%s\n1 1\n' "$(yes "$piece" | head -n 200000 | tr -d '\n')"
	done | cat <(echo 'events: Ir') - >in
	same "$(bounded cg-totals --inclusive --fold --json in | jq -r .total.Ir)" 9
	has "$(on_terminal 80 'timeout --foreground 60 cg-totals in')" '9 rows'
}

@test "running out of memory is an error" {
	[ -z "${SANITIZED:-}" ] || skip 'sanitizers need all the address space'
	generate 'for (i = 0; i < 500000; i++) self("f" i, 1)' >in
	fails_with 'resource: out of memory' sh -c 'ulimit -v 30000; cg-totals --inclusive in'
	same "$output" ''
}

# Damage

@test "a damaged gzip is an error, and a cut one is read under --partial" {
	gzip -c "$REAL" >packed
	head -c 9000 packed >short
	fails_with --partial cg-totals short
	total=$(cg-totals --partial --sum short)
	[[ $total -gt 0 && $total -lt 1251821 ]]
	{ head -c -8 packed && printf 'checksum'; } >damaged
	fails_with 'gzip data is damaged' cg-totals damaged
}

@test "what follows gzip data is not ignored" {
	{ gzip -c "$CASES/inline.cg" && cat "$CASES/parts.cg"; } >in
	fails_with gzip cg-totals in
}

# Output

@test "a full disk gives status 2" {
	cp "$FIXTURES/pairs/c/after.out" other
	for view in "${VIEWS[@]}" "${JSON_VIEWS[@]}" cg-normalize 'cg-totals --sum' 'cg-totals --help'; do
		fails_with 'No space left' sh -c "$view '$REAL' >/dev/full"
	done
	fails_with 'No space left' cg-normalize --output /dev/full "$REAL"
}

@test "a file that cannot grow leaves the old output whole" {
	mkdir out
	echo old >out/file
	fails_with 'io: File too large' sh -c "ulimit -f 8; cg-normalize --force --output out/file '$REAL'"
	same "$(ls -A out) $(<out/file)" 'file old'
}

@test "a closed pipe ends a tool quietly, even if its parent ignores SIGPIPE" {
	generate 'for (i = 0; i < 30000; i++) self("f" i, 1)' >in
	for tool in cg-inspect cg-totals cg-normalize 'cg-diff --all --json in'; do
		run -0 sh -c "trap '' PIPE; $tool in | head -c 1 >/dev/null"
		same "$output" ''
	done
}

@test "--output, killed half way, leaves the old file whole" {
	mkdir out
	mkfifo pipe
	echo old >out/file
	for signal in TERM KILL; do
		cg-normalize --force --output out/file pipe 3>&- &
		tool=$!
		{
			for _ in {1..40}; do cat "$REAL"; done
			[ -n "$(find out -name '.*' -size +0)" ]
			kill -"$signal" "$tool"
			wait "$tool" || same "$(kill -l $?)" "$signal"
		} >pipe
		same "$(<out/file)" old
		[ "$signal" = KILL ] || same "$(ls -A out)" file
	done
}

@test "naming an input as the output loses nothing" {
	cp "$REAL" in
	ln -s in link
	fails_with --force cg-normalize --output in in
	cmp in "$REAL"
	cg-normalize --force --output link in
	[ -L link ]
	cg-normalize "$REAL" | cmp - in
}

@test "an output in the input's directory is not read as input" {
	mkdir runs
	cp "$REAL" "$CASES/nocmd.cg" runs
	run -0 cg-normalize --merge --event Ir --output runs/all runs
	same "$output" ''
	same "$(cg-totals --sum runs/all)" 1251824
	(ulimit -f 10000 && cg-normalize --output runs/again "$REAL" "$REAL" "$REAL" "$REAL" runs)
	same "$(cg-totals --sum runs/again)" $((4 * 1251821 + 2 * 1251824))
}

@test "a tool does not read what it is writing to standard output" {
	mkdir runs
	cp "$REAL" in
	for copy in a b c d; do cp "$REAL" "runs/$copy"; done
	run -0 sh -c 'ulimit -f 10000; cg-normalize runs >runs/z'
	same "$(cg-totals --sum runs/z)" $((4 * 1251821))
	run -2 sh -c 'ulimit -f 10000; cg-normalize runs in >>in'
	cmp in "$REAL"
}

@test "with standard error closed, a warning does not land in the output" {
	touch empty
	cg-normalize --output out empty "$CASES/nocmd.cg" 2>&-
	cg-normalize "$CASES/nocmd.cg" | cmp - out
}

# Names

# Each name is also a file, an object, a callee and a header.
write_odd_names() {
	printf 'events: E\033[31m"\xff\n'
	for name in 'a\033[2J\033]0;title\a' 'q"u\\o\x27te' '</script><b>&amp;' ']]>' 'a|b`c' \
		'caf\xe9\xc0\x80\xed\xa0\x80' 'c1\xc2\x9b31m\x9b' 'tab\there\rback\b\x7f' 'nul\0here' \
		'flip\xe2\x80\xae' '%s%n' 'caf\xc3\xa9'; do
		printf '%s=%b\n' ob "$name" fl "$name" fn "$name"
		printf '1 100\ncfn=%b\ncalls=1 1\n1 1\n' "$name"
	done
}

# Standard input is UTF-8, with no control character but tab and newline.
is_text() {
	iconv -f UTF-8 -t UTF-8 >text
	[ -s text ]
	same "$(LC_ALL=C grep -acP '[\x00-\x08\x0b-\x1f\x7f]|\xc2[\x80-\x9f]|\xe2\x80\xae' text)" 0
}

@test "odd names stay text in a pipe and on a terminal" {
	write_odd_names | head -n 1 >other
	{ printf 'cmd: \033[2J\xff\n' && write_odd_names; } >$'in\e[2J'
	for view in "${VIEWS[@]}"; do
		$view in* | is_text
		on_terminal 100 "NO_COLOR=1 $view in*" | is_text
	done
	on_terminal 100 'cg-normalize in*' | is_text
	same "$(cg-totals in* | awk -F '\t' '{ print NF }' | uniq -c | xargs)" '13 6'
}

@test "odd names stay text in JSON" {
	write_odd_names >in
	head -n 1 in >other
	for view in "${JSON_VIEWS[@]}"; do
		$view in | is_text
		no_bare_numbers <text
		jq -r '.. | strings' text >decoded
		for name in "q\"u\\o'te" '</script><b>&amp;' 'caf\xe9\xc0\x80\xed\xa0\x80' 'café'; do
			grep -aqxF "$name" decoded
		done
	done
}

@test "odd names stay text in messages, and survive normalizing" {
	write_odd_names >in
	same "$(cg-normalize in | cg-totals --json)" "$(cg-totals --json in)"
	printf 'events: Ir\n\033[2J\xff\n' >$'bad\e[2J'
	for arguments in 'bad*' '--json bad*' '--event X in' $'--function \e in' $'--\e'; do
		# shellcheck disable=SC2086 # several arguments
		cg-totals $arguments 2>&1 | is_text
	done
}

# Files as people save them

@test "CRLF, a BOM, blanks and a missing final newline change nothing" {
	for file in "$FIXTURES"/corpus/{callgrind/vg319-fn-after-fi.out,cachegrind/vg319-cg_diff.out} \
		"$FIXTURES"/corpus/{xdebug/append.out,gopprof/cpu.out}; do
		cg-normalize "$file" >clean
		for edit in 's/$/\r/' '1s/^/\xef\xbb\xbf/' 's/$/ \t/' 's/^/  /' G '/^[0-9+*-]/s/ /\t/g'; do
			sed "$edit" "$file" | cg-normalize 2>&1 | cmp - clean
		done
		printf %s "$(<"$file")" | cg-normalize 2>&1 | cmp - clean
		sed '1s/^/\xef\xbb\xbf/; s/$/\r/' "$file" | gzip | cg-normalize 2>&1 | cmp - clean
	done
}

@test "UTF-16, other compressors and old Mac line ends are named as the cause" {
	for encoding in UTF-16 UTF-16LE UTF-16BE; do
		iconv -t "$encoding" "$REAL" >in
		fails_with UTF-16 cg-totals in
	done
	for file in "$REAL" "$CASES/nocmd.cg"; do
		tr '\n' '\r' <"$file" >in
		fails_with 'carriage return' cg-totals in
	done
	gzip -c "$REAL" | gzip >in
	fails_with gzip cg-totals in
	for magic in 'xz=\xfd7zXZ\0' 'zstd=\x28\xb5\x2f\xfd' 'bzip2=BZh91AY&SY' 'zip=PK\x03\x04'; do
		{ printf '%b' "${magic#*=}" && gzip -c "$REAL"; } >in
		fails_with "${magic%=*}" cg-inspect in
	done
}
