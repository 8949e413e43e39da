#!/usr/bin/env bats
# What every tool shares: input, selection, errors, and text on a terminal.

load helper

CASES=$FIXTURES/cases
REAL=$FIXTURES/pairs/c/before.out
TOOLS=(cg-totals cg-inspect cg-normalize)

sum() {
	cg-totals --sum "$@" | tr '\t' ' '
}

# shown OPTION... -- NAME...: the distinct functions that the options make of these.
shown() {
	local options=()

	while [ "$1" != -- ]; do
		options+=("$1")
		shift
	done
	{ echo 'events: Ir' && printf 'fn=%s\n1 1\n' "${@:2}"; } |
		cg-totals --json --sort name "${options[@]}" | jq -r '[.rows[].function] | join(" | ")'
}

# Input

@test "standard input, gzip and several files" {
	gzip -c "$REAL" >packed
	same "$(sum <"$REAL")" 1251821
	same "$(sum packed)" 1251821
	same "$(gzip -c "$CASES/nocmd.cg" "$REAL" | sum - "$CASES/parts.cg")" 1251838
	fails_with 'only once' cg-totals - - <"$REAL"
	fails_with 'missing: io: No such file' cg-totals "$REAL" missing
	same "$output" ''
}

@test "a directory stands for the regular files in it" {
	mkdir -p runs/deeper none
	cp "$CASES"/{parts,nocmd}.cg runs
	cp "$CASES/big.cg" runs/deeper
	ln -s "$CASES/inline.cg" runs/link
	mkfifo runs/pipe
	same "$(sum runs)" 27
	same "$(cg-inspect --summary --json runs/ | jq -r '.parts[].input' | xargs)" \
		'runs/link runs/nocmd.cg runs/parts.cg runs/parts.cg'
	fails_with 'none: io' cg-totals none
}

@test "an empty file is skipped among others, and an error alone" {
	touch empty
	same "$(sum empty "$CASES/nocmd.cg" empty 2>notes)" 3
	has "$(<notes)" 'empty: '
	fails_with empty cg-totals empty
	fails_with empty cg-totals empty empty
	fails_with empty cg-inspect </dev/null
}

@test "output and errors are the same for any number of jobs, and in any locale" {
	for _ in {1..12}; do cat "$REAL"; done >long
	{ cat long && echo '1 x'; } >bad
	for tool in "${TOOLS[@]}"; do
		"$tool" --jobs 1 long "$REAL" >one
		LC_ALL=C.UTF-8 "$tool" --jobs 4 long "$REAL" | cmp - one
		fails_with "bad:$(wc -l <bad): syntax" "$tool" --jobs 4 --part 0 bad missing
	done
	fails_with --jobs cg-totals --jobs 0 long
}

# Events

@test "--event takes names, all, and formulas" {
	same "$(sum "$CASES/cycles.cg")" 1000
	same "$(sum --event Dw,Ir "$CASES/cycles.cg")" '100 1000'
	same "$(sum --event Dw --event Ir "$CASES/cycles.cg")" '100 1000'
	same "$(sum --event all "$CASES/cycles.cg")" '1000 200 100 10 6 4 3 1 1'
	same "$(sum --event 'X=Ir+10*Dr,Y = Dw - 2 Ir' "$CASES/cycles.cg")" '3000 -1900'
	for bad in X= X=Ir+ 'X=Ir*Dr' X=1.5*Ir =Ir 'Ir,' X=Ir,X=Dr; do
		run -2 cg-totals --event "$bad" "$CASES/cycles.cg"
	done
}

@test "L1m, LLm, Bm and CEst are known, over the events recorded" {
	same "$(sum --event L1m,LLm,CEst "$CASES/cycles.cg")" '20 5 1700'
	printf 'events: Ir Bcm Bim Ge\nfn=f\n1 1 2 3 4\n' >in
	same "$(sum --event Bm,CEst in)" '5 131'
	fails_with "no event 'L1m'" cg-totals --event L1m in
}

@test "event: headers define formulas" {
	printf '%s\n' 'event: A : Apples' 'event: S = 2 A + 3 * B : Sum' 'event: T = S + A' 'event: Loop = Loop' \
		'events: A B' 'fn=f' '1 10 100' >in
	same "$(sum --event A,S,T in)" '10 320 330'
	fails_with resource cg-totals --event Loop in
}

@test "an exact event name wins over any other reading" {
	printf 'events: Ir all CEst a-b a,b x=y 2x\nfn=f\n1 1 2 3 4 5 6 7\n' >in
	same "$(sum --event all in)" 2
	same "$(sum --event CEst,a-b,a,b,x=y,2x in)" '3 4 5 6 7'
	printf 'events: -b b -3\nfn=f\n1 1 2 3\n' >in
	same "$(sum in) $(sum --event all in)" '1 1 2 3'
}

@test "an event that a part lacks is an error that lists the others" {
	for tool in "${TOOLS[@]}"; do
		fails_with "no event 'Dr'; the events are: Ir" "$tool" --event Dr "$CASES"/{cycles,nocmd}.cg
	done
	fails_with 'Time_(10ns) Memory_(bytes)' cg-totals "$CASES"/{nocmd,tailsummary}.cg
	fails_with CEst cg-totals --event CEst "$CASES"/{cycles,nocmd}.cg
}

@test "when the first event is 0 throughout, a note names the others" {
	printf 'events: A B C\nfn=f\n1 0 0 3\n' >in
	same "$(sum in 2>notes)" 0
	[[ $(<notes) == *note*': C' ]]
}

# Selection

@test "filters take globs and repeat, and totals are of what is left" {
	printf '%s\n' 'events: Ir' 'ob=/lib/libc.so.6' 'fl=/src/a.c' 'fn=f' '1 1' 'fn=operator[](int*)' '1 2' \
		'ob=/bin/app' 'fl=/src/b.c' 'fn=f' '1 4' 'fn=ns/f' '1 8' >in
	same "$(sum --function f in)" 5
	same "$(sum --function '*f' in)" 13
	same "$(sum --function 'operator[](int*)' --function ns/f in)" 10
	same "$(sum --file a.c in) $(sum --file '/src/*' in) $(sum --object 'libc*' in)" '3 15 3'
	same "$(sum --function f --object app in)" 4
	same "$(sum --exclude-function f in) $(sum --exclude-file b.c in) $(sum --exclude-object app in)" '10 3 3'
	same "$(sum --object app --exclude-function f --exclude-function absent in)" 8
	same "$(cg-totals --function f in | tail -n +2 | cut -f 2 | xargs)" '80.00 20.00'
}

@test "a selecting pattern that matches nothing is an error" {
	for tool in "${TOOLS[@]}"; do
		fails_with "no function matches 'mian'" "$tool" --function main --function mian "$REAL"
		fails_with "no file matches '*.rs'" "$tool" --file '*.rs' "$REAL"
	done
}

@test "--part counts over all input, and --thread goes by the header" {
	same "$(sum --part 1 "$CASES"/{parts,tailsummary}.cg)" 4
	same "$(sum --part 2 "$CASES"/{parts,tailsummary}.cg)" 200000
	same "$(sum --thread 3 "$FIXTURES"/corpus/callgrind/vg319-threads.out-0{2,3})" 1895
	fails_with 'no part 2' cg-totals --part 2 "$CASES/parts.cg"
	fails_with 'thread 9' cg-totals --thread 9 "$CASES/parts.cg"
}

@test "--fold joins marks, clones, hashes, lambda numbers and versions" {
	same "$(shown --fold -- main f "f'2" "f'main" "f'2'main" f.constprop.0 f.isra.0 f.part.1 f.cold \
		"f.part.0.cold'2" f.llvm.123 f@@GLIBC_2.2.5)" 'f | main'
	same "$(shown --fold -- 'g(int)' 'g(int) [clone .isra.0] [clone .cold]' 'g(long)')" 'g(int) | g(long)'
	# shellcheck disable=SC2016 # Clang's lambdas
	for pair in 'm::{lambda()#1}|m::{lambda()#2}' 'm::$_1::run|m::$_2::run' \
		'a::f::h0123456789abcdef|a::f::hfedcba9876543210' \
		'_ZN1a1f17h0123456789abcdefE|_ZN1a1f17hfedcba9876543210E.llvm.22'; do
		lacks "$(shown --fold -- "${pair%|*}" "${pair#*|}")" ' | '
	done
}

@test "--fold leaves other names alone" {
	local names=('Object.clone' "f<'a'>" "f<'b'>" "it'd" "it's" 'main.part' 'main::BEGIN@3' "x'")

	same "$(shown --fold -- "${names[@]}")" "$(shown -- "${names[@]}")"
}

@test "--rename-* take s/regex/text/" {
	same "$(shown --rename-function 's/[0-9]+/N/' -- a1b2 a22b2)" 'aNb2'
	same "$(shown --rename-function 's/[0-9]/<&>/g' -- a1b2)" 'a<1>b<2>'
	same "$(shown --rename-function 's|(.)/(.)|\2\1|' --rename-function 's/B/c/i' -- a/b)" 'ca'
	same "$(shown --rename-function 's/x*/-/g' -- abxc)" '-a-b-c-'
	same "$(cg-totals --json --rename-file 's/[ab]/x/' --rename-object 's/^$/app/' "$CASES/samename.cg" |
		jq -c '[.rows[] | .object, .file, .self.Ir]')" '["app","x.c","11"]'
	for bad in x 's/a/b' 's/(/b/' 's/a/\1/' 's/a/b/z'; do
		fails_with "$bad" cg-totals --rename-function "$bad" "$REAL"
	done
}

# Errors and help

@test "with --json an error is JSON, and standard output stays empty" {
	printf 'events: Ir\n1 "x"\n' >in
	run -2 sh -c 'cg-totals --json in 2>error'
	same "$output" ''
	same "$(jq -c '.error | [.kind, .file, .line, (.message | contains("\"x\""))]' error)" \
		'["syntax","in","2",true]'
	run -2 cg-totals --nonsense --json in
	has "$(jq -r .error.message <<<"$output")" --nonsense
}

@test "--help, --version and bad usage" {
	for tool in "${TOOLS[@]}"; do
		has "$("$tool" --help)" Examples:
		[[ $("$tool" --version) =~ ^$tool\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
		fails_with --nonsense "$tool" --nonsense "$REAL"
		fails_with 'needs an argument' "$tool" "$REAL" --event
	done
}

# Terminals

@test "with no operand and a terminal for input, a tool shows its usage" {
	for tool in "${TOOLS[@]}"; do
		run on_terminal 80 "timeout --foreground 10 $tool; echo status \$?"
		has "$output" "usage: $tool"
		has "$output" 'status 2'
	done
}

@test "a terminal gets aligned columns, grouped digits, and colour unless NO_COLOR" {
	run on_terminal 100 "env -u NO_COLOR cg-totals '$REAL'"
	has "$output" $'\e['
	run on_terminal 100 "NO_COLOR=1 cg-totals --top 5 '$REAL'"
	lacks "$output" $'\e'
	lacks "$output" $'\t'
	has "$output" 1,251,821
	[[ ${lines[1]} == '292,319 '* && ${lines[5]} == ' 64,024 '* ]]
}

@test "long names are shortened to fit a terminal, and whole in a pipe" {
	name="space::$(printf 'vector<%.0s' {1..40})int$(printf '>%.0s' {1..40})::push_back(int)"
	printf 'events: Ir\nfl=/%s/file.cc\nfn=%s\n1 5\n' "$(printf 'folder/%.0s' {1..30})" "$name" >in
	for command in 'cg-totals in' 'cg-totals --inclusive in' 'cg-inspect in' "cg-totals -i '$REAL'"; do
		for columns in 80 120; do
			[ "$(on_terminal "$columns" "NO_COLOR=1 $command" | wc -L)" -le "$columns" ]
		done
	done
	has "$(on_terminal 80 'cg-totals in')" push_back
	has "$(cg-totals in)" "$name"
}

@test "a slow read shows progress on a terminal, and then erases it" {
	slow="{ cat '$REAL'; sleep 1.3; for i in 1 2 3 4 5 6; do cat '$REAL'; done; } | cg-totals --sum"
	sh -c "$slow" >quiet 2>&1 &
	run on_terminal 80 "$slow"
	wait $!
	has "$output" 'reading -'
	has "$output" $'\e[K8762747'
	same "$(<quiet)" 8762747
}
