#!/usr/bin/env bats
# What every tool shares: input, selection, errors, and text on a terminal.

load helper

CASES=$FIXTURES/cases
REAL=$FIXTURES/pairs/c/before.out
# Those that read a profile and print, and of them those that print a table.
TABLES=(cg-totals cg-inspect cg-calls cg-annotate cg-diff)
TOOLS=("${TABLES[@]}" cg-graph cg-normalize)

# on FILE TOOL OPTION...: runs a tool on one profile, which cg-diff compares with itself.
on() {
	if [ "$2" = cg-diff ]; then
		"${@:2}" --all "$1" "$1"
	else
		"${@:2}" "$1"
	fi
}

# functions NAME...: a profile in which each costs 1.
functions() {
	echo 'events: Ir' && printf 'fn=%s\n1 1\n' "$@"
}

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
	functions "${@:2}" | cg-totals --json --sort name "${options[@]}" | jq -r '[.rows[].function] | join(" | ")'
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
		on long "$tool" --jobs 1 >one
		LC_ALL=C.UTF-8 on long "$tool" --jobs 4 | cmp - one
		fails_with "bad:$(wc -l <bad): syntax" on bad "$tool" --jobs 4 --part 0
		fails_with --jobs on long "$tool" --jobs 0
	done
	fails_with "bad:$(wc -l <bad): syntax" cg-totals --jobs 4 bad missing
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
	printf 'events: Ir I1mr I2mr D2mr D2mw\nfn=f\n1 100 2 1 2 4\n' >old
	same "$(sum --event L2m,CEst old)" '7 820'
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

@test "an event of perf's may hold commas, also in a formula" {
	local event=cpu/event=1,umask=2/

	printf 'events: Ir %s\nfn=f\n1 4 1\nfn=g\n1 1 2\n' "$event" >in
	same "$(sum --event "$event,X=Ir+10*$event,Ir" in)" '3 35 5'
	same "$(cg-totals --event all --sort "$event" in | cut -f 5 | xargs)" 'function g f'
	same "$(sum --rate "$event/Ir" --rate "Ir/$event" in)" '5 60.00 166.67'
	for tool in "${TOOLS[@]}"; do
		on in "$tool" --event "$event" >/dev/null
	done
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
		fails_with "no function matches 'mian'" on "$REAL" "$tool" --function main --function mian
		# shellcheck disable=SC2154 # bats sets it
		lacks "$stderr" 'would match'
		fails_with "'*ooku*' would match" on "$REAL" "$tool" --function ooku
		fails_with "no file matches '*.rs'" on "$REAL" "$tool" --file '*.rs'
	done
}

@test "a name selects its marks, clones and overloads" {
	local same=(f "f'2" "f'g" 'f(int)' 'f(int) const' "f(long) [clone .cold]'2" f.part.0 'f[abi:cxx11]()'
		'std::pair<int, int> f<int>(int)')
	local others=(ff "g'f" 'g(f)' 'f::g()' 'n::f' 'f(int)::{lambda()#1}::operator()() const')

	functions "${same[@]}" "${others[@]}" >in
	same "$(shown --function f -- "${same[@]}" "${others[@]}")" "$(shown -- "${same[@]}")"
	same "$(sum --exclude-function f in)" ${#others[@]}
	same "$(sum --function "f'2" in) $(sum --function 'f(long)' in) $(sum --function 'f<int>' in)" '1 1 1'
	same "$(shown --function 'A::operator<' -- 'A::operator<(A)' 'A::operator<<(A)')" 'A::operator<(A)'
	same "$(shown --function 'App\Models\*' -- 'App\Models\User->get' 'App\Kernel')" 'App\Models\User->get'
}

@test "every tool takes a name for the same functions" {
	printf '%s\n' 'events: Ir' fn=main '1 1' 'cfn=work(int)' 'calls=1 1' '1 700' 'fn=work(int)' '1 300' \
		"cfn=work(int)'2" 'calls=1 1' '1 400' "fn=work(int)'2" '1 400' >in
	same "$(sum --function work in)" 700
	same "$(cg-normalize --function work in | sum)" 700
	same "$(cg-inspect --summary --json --function work in | jq -r '.parts[0].total.Ir')" 700
	same "$(cg-annotate --json --function work in | jq -r .total.Ir)" 700
	same "$(cg-calls --json --function work in | jq '[.functions[].self.Ir | tonumber] | add')" 700
	same "$(cg-graph --folded --root work in | awk '{ sum += $NF } END { print sum }')" 700
	has "$(cg-diff --function work in in)" 700
	has "$(cg-diff --root work in in)" 700
	same "$(sum --inclusive --function work in)" 700
}

@test "--part counts over all input, and --thread and --process go by the headers" {
	same "$(sum --part 1 "$CASES"/{parts,tailsummary}.cg)" 4
	same "$(sum --part 2 "$CASES"/{parts,tailsummary}.cg)" 200000
	same "$(sum --thread 3 "$FIXTURES"/corpus/callgrind/vg319-threads.out-0{2,3})" 1895
	fails_with 'no part 2' cg-totals --part 2 "$CASES/parts.cg"
	same "$(printf 'pid: %s\nevents: Ir\nfn=f\n1 %s\n' 7 1 8 2 7 4 | sum --process 7)" 5
	for tool in "${TOOLS[@]}"; do
		fails_with 'thread 9' on "$CASES/parts.cg" "$tool" --thread 9
		fails_with 9 on "$CASES/parts.cg" "$tool" --process 9
	done
}

@test "--fold joins marks, clones, hashes, lambda numbers and versions" {
	same "$(shown --fold -- main f "f'2" "f'main" "f'2'main" f.constprop.0 f.isra.0 f.part.1 f.cold \
		"f.part.0.cold'2" f.llvm.123 f.8 f.5.cold f@@GLIBC_2.2.5)" 'f | main'
	same "$(shown --fold -- 'g(int)' 'g(int) [clone .isra.0] [clone .cold]' 'g(long)')" 'g(int) | g(long)'
	# shellcheck disable=SC2016 # Clang's lambdas
	for pair in 'm::{lambda()#1}|m::{lambda()#2}' 'm::$_1::run|m::$_2::run' \
		'a::f::h0123456789abcdef|a::f::hfedcba9876543210' \
		'_ZN1a1f17h0123456789abcdefE|_ZN1a1f17hfedcba9876543210E.llvm.22'; do
		lacks "$(shown --fold -- "${pair%|*}" "${pair#*|}")" ' | '
	done
}

@test "--fold leaves other names alone" {
	local names=('Object.clone' "f<'a'>" "f<'b'>" "it'd" "it's" 'main.part' main.init.0 main.init.1 'main::BEGIN@3' "x'")

	same "$(shown --fold -- "${names[@]}")" "$(shown -- "${names[@]}")"
}

@test "streams and whole profiles fold alike, whatever brackets a name holds" {
	local name

	for name in 'std::enable_if<(1)<(3), long>::type walk<1>(int)' 'a<(2)>(1)>::operator<(int) const' \
		"r::apply::<for<'a> fn(&'a [u8]) -> &'a u8>" "f<'<'>" "<method 'get' of 'dict' objects>" \
		'A::take() &&' "<&'static str as T>::f" 'operator<<'; do
		functions main "$name" "$name'2" "$name'main" "$name'2'main" >in
		same "$(cg-totals --fold --json in | jq -r '.rows[0] | "\(.function) \(.self.Ir)"')" "$name 4"
		same "$(cg-inspect --fold --jsonl --exclude-function main in | jq -r .function | uniq)" "$name"
	done
	{ echo 'creator: other' && functions "it's" "it's'2" s "f'2"; } >in
	same "$(cg-inspect --fold --jsonl in | jq -r .function | LC_ALL=C sort -u)" \
		"$(cg-totals --fold --sort name --json in | jq -r '.rows[].function')"
}

@test "--fold joins callers' marks across versions of Valgrind" {
	{ echo 'creator: callgrind-3.19.0' && functions "f'a" && echo 'totals: 1'; } >old
	{ echo 'creator: callgrind-3.22.0' && functions "f'b" && echo 'totals: 1'; } >new
	same "$(cg-totals --fold --json old new | jq -c '[.rows[].function]')" '["f"]'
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

@test "a rule in Perl's style works, or is refused" {
	same "$(shown --rename-function 's/\d+/N/g' -- d12d3)" dNdN
	same "$(shown --rename-function 's/\w+\s\W/x/' -- '(a_1 +w)')" '(xw)'
	same "$(shown --rename-function 's/[]\d.]+|\\d/-/g' -- 'd1.]d\d')" d-d-
	same "$(shown --rename-function 's/[^\w[:space:]]\D/-/' -- 'a +b')" 'a -'
	# shellcheck disable=SC2016 # Perl's group
	for bad in 's/\h/x/' 's/a.*?b/x/' 's/(?:a)/x/' 's/[\W]/x/' 's/(a)/$1/'; do
		fails_with "$bad" cg-totals --rename-function "$bad" "$REAL"
	done
}

@test "no name starts a formula or a quotation in a spreadsheet" {
	functions '=1+1' +x -2 @SUM '"a' '-[A b:]' '-[A b]+cmd|x' a=b >in
	same "$(cg-totals --sort name in | tail -n +2 | cut -f 4 | paste -sd ' ')" \
		'\x22a \x2bx \x2d2 -[A b:] \x2d[A b]+cmd|x \x3d1+1 \x40SUM a=b'
	has "$(cg-totals --json in)" '"=1+1"'
	has "$(cg-totals --aligned in)" ' =1+1'
	printf '%s\n' 'cmd: =c' 'events: =e' ob==o fl==f fn==a '1 -1' cfn==b 'calls=1 1' '1 1' >in
	for command in cg-totals 'cg-totals --by process' cg-inspect 'cg-inspect --summary' cg-calls; do
		has "$($command in)" '\x3d'
		lacks "$($command in)" $'\t='
	done
}

# Errors and help

@test "--top is checked alike, even where it has no effect" {
	for tool in cg-totals cg-calls cg-annotate cg-diff; do
		on "$REAL" "$tool" --top all >/dev/null
		for bad in junk -1 '' 1.5; do
			fails_with "--top takes a whole number or all, not '$bad'" on "$REAL" "$tool" --top "$bad"
		done
	done
	for option in --top --threshold --floor --sort; do
		fails_with "$option" cg-totals --sum "$option" junk "$REAL"
	done
}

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
	for tool in $(cd "$BUILD/bin" && echo cg-*); do
		has "$("$tool" --help)" Examples:
		[[ $("$tool" --version) =~ ^$tool\ [0-9]+\.[0-9]+\.[0-9]+$ ]]
		fails_with --nonsense "$tool" --nonsense "$REAL"
		[ "$("$tool" --help | wc -L)" -le 100 ]
		fails_with 'standard output' sh -c "$tool --help >/dev/full"
	done
	for tool in "${TOOLS[@]}"; do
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

@test "--aligned and --color lay a table out for a pager" {
	for tool in "${TABLES[@]}"; do
		on "$REAL" "$tool" --aligned >plain
		has "$(<plain)" ,
		lacks "$(<plain)" $'\t'
		lacks "$(<plain)" $'\e'
		NO_COLOR=1 on "$REAL" "$tool" --color always >coloured
		has "$(<coloured)" $'\e['
		sed 's/\x1b\[[0-9;]*m//g' coloured | cmp - plain
		lacks "$(on_terminal 80 "env -u NO_COLOR $tool --color never --part 0 '$REAL' '$REAL'")" $'\e'
		on "$REAL" "$tool" --color always --json | no_bare_numbers
		fails_with 'auto, always or never' on "$REAL" "$tool" --color blue
	done
	[ "$(on_terminal 60 "cg-totals --aligned '$REAL' | cat" | wc -L)" -le 60 ]
}

@test "at 80 columns nothing wraps, and no event or inclusive share is lost" {
	local events=$FIXTURES/corpus/callgrind/vg319-allevents.out

	export COLUMNS=80
	for command in cg-totals 'cg-totals --inclusive' 'cg-calls -f main' 'cg-calls --sites' 'cg-calls --tree' cg-annotate; do
		$command --aligned --event all "$events" >out
		[ "$(wc -L <out)" -le 80 ]
		# shellcheck disable=SC2016 # for sh
		sed -n 's/^events: //p' "$events" | xargs -n 1 sh -c 'grep -qw "$0" out'
	done
	[ "$(cg-inspect --aligned --kind self "$events" | wc -L)" -le 80 ]
	printf 'events: Ir\nfn=%s\n1 123456789012345\n' "$(printf 'long%.0s' {1..30})" >in
	has "$(cg-totals --aligned --inclusive in)" incl%
}

@test "shortened names stay apart, and read as names" {
	local long=some_namespace::and_a_class_in_it

	functions "$long::put(std::string const&, int)" "$long::put(std::string const&, long)" \
		"$long::get<a, b>(int)" "$long::get<a, c>(int)" "$long::get<c, b>(int)" "$long::get<c, c>(int)" \
		"rustc_entry::<impl HashMap<K, V, $long>>::rustc_entry" \
		"<alloc::vec::Vec<$long> as core::ops::drop::Drop>::drop" >in
	COLUMNS=44 cg-totals --aligned in | sed '1d; $d' | cut -c 20- >names
	same "$(sort -u names | wc -l)" 8
	[ "$(wc -L <names)" -le 25 ]
	has "$(<names)" 'put [long]'
	has "$(<names)" 'rustc_entry::rustc_entry'
	has "$(<names)" 'Vec::drop'
}

@test "a shortened path loses whole directories, and no part of an escape" {
	printf 'events: Ir\nfl=%s\nfn=f\n1 1\n' 'C:\Users\someone\site\lib\a.php' $'/a/rather/long/path/to/caf\xe9.c' >in
	COLUMNS=33 cg-totals --aligned --by file in >out
	has "$(<out)" ' ...\site\lib\a.php'
	has "$(<out)" ' .../path/to/caf\xe9.c'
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

@test "a C++ or PHP name loses its return type, arguments and outer scopes first" {
	shown() {
		printf '%s\n' 'events: Ir' "fn=$2" '1 1' >in
		COLUMNS=$1 cg-calls --aligned --tree in 2>/dev/null | sed -n '2s/.*100.00  //p'
	}
	name='unsigned long outermost::space::Container<int, long>::insert_all<char const*>(char const*, int) const'
	same "$(shown 80 "$name")" 'outermost::space::Container<...>::insert_all<...>(...) const'
	same "$(shown 40 "$name")" 'space::Container::insert_all'
	name='std::istream& std::operator>><char, std::char_traits<char>, std::allocator<char> >(std::istream&, long&)'
	same "$(shown 40 "$name")" 'std::operator>><...>(...)'
	name='Vendor\Extension\OptimizerExtension->getNodeVisitors'
	same "$(shown 50 "$name")" 'OptimizerExtension->getNodeVisitors'
	same "$(shown 40 "$name")" getNodeVisitors
}
