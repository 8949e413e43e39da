#!/usr/bin/env bats
load helper

CASES=$FIXTURES/cases
REAL=$FIXTURES/pairs/c/before.out

# rows FILTER ARGUMENT...: what the jq filter makes of each row, with blanks between.
rows() {
	cg-totals --json "${@:2}" | jq -r ".rows[] | $1" | paste -sd ' '
}

selves() {
	rows '"\(.function)=\(.self.Ir)"' "$@"
}

# A member of a cycle has a star.
inclusives() {
	rows '"\(.function)=\(.inclusive.Ir)\(if .cycle then "*" else "" end)"' --inclusive --sort name "$@"
}

# graph ITEM...: writes "in", from items such as f=3, a self cost, and 'f>g=5', a call's cost.
graph() {
	echo 'events: Ir' >in
	printf '%s\n' "$@" |
		sed -E 's/^(.*)>(.*)=/fn=\1\ncfn=\2\ncalls=1 1\n1 /; t; s/^(.*)=/fn=\1\n1 /' >>in
}

@test "the totals of the small cases" {
	for answer in big=9007203549708289 cfireset=11 inline=10 instrline=8 mutual=41 negative=10 \
		nocmd=3 parts=14 summary0=9 tailsummary=200000; do
		same "$(cg-totals --sum "$CASES/${answer%=*}.cg")" "${answer#*=}"
	done
}

@test "the functions of the small cases" {
	same "$(selves "$CASES/hashname.cg")" 'main::{lambda()#2}=8 main::{lambda()#1}=3'
	same "$(selves "$CASES/samename.cg")" 'helper=8 helper=3'
	same "$(selves "$CASES/inline.cg")" 'f=10'
	same "$(selves "$CASES/negative.cg")" 'f=100 g=-90'
	same "$(rows '"\(.file):\(.function)"' --inclusive "$CASES/cfireset.cg")" 'a.c:h b.c:g a.c:f'
}

@test "JSON has the documented shape" {
	same "$(cg-totals --json "$CASES/nocmd.cg" | jq -c .)" \
		'{"format":"cg-totals/1","events":["Ir"],"total":{"Ir":"3"},"rows":[{"object":"","file":"","function":"f","self":{"Ir":"3"}}]}'
	for by in function file object line instr part thread process input; do
		cg-totals --json --by "$by" "$FIXTURES/corpus/callgrind/vg319-basetest.out"
	done >documents
	no_bare_numbers <documents
	same "$(jq '[.rows[].self.Ir | tonumber] | add' documents | uniq)" 1285
}

@test "a pipe gets every row, tab-separated, under one header" {
	same "$(cg-totals "$CASES/samename.cg")" \
		$'#Ir\t%\tcum%\tfunction\tfile\tobject\n8\t72.73\t72.73\thelper\tb.c\t\n3\t27.27\t100.00\thelper\ta.c\t'
	same "$(cg-totals "$REAL" | awk -F '\t' '!/^#/ { sum += $1 } END { print sum }')" 1251821
}

@test "percentages are shares of the sum of sizes, and there are none of 0" {
	graph f=500 g=-400
	same "$(cg-totals in | tail -n +2 | cut -f 2,3 | xargs)" '55.56 55.56 -44.44 100.00'
	same "$(cg-totals --inclusive in | tail -n +2 | cut -f 2,5 | xargs)" '55.56 55.56 -44.44 -44.44'
	same "$(selves --floor 50 in)" f=500
	graph f=0 g=0
	same "$(cg-totals in | tail -n +2 | cut -f 2,3 | uniq)" $'-\t-'
}

@test "--by file, line and instr follow the source position" {
	same "$(rows '"\(.file)=\(.self.Ir)"' --by file "$CASES/inline.cg")" 'a.c=7 h.h=3'
	same "$(rows '"\(.line)=\(.self.Ir)"' --by line "$CASES/subpos.cg")" '12=5 11=4 10=1'
	same "$(rows '"\(.line)=\(.self.Ir)"' --by line "$CASES/instrline.cg")" '10=8'
	same "$(rows '"\(.instr)=\(.self.Ir)"' --by instr --hex "$CASES/instrline.cg")" '4100=5 4096=3'
	has "$(cg-totals --by instr --hex "$CASES/instrline.cg")" $'\t0x1004\t'
	fails_with --dump-instr cg-totals --by instr "$CASES/inline.cg"
	fails_with --dump-line cg-totals --by line "$FIXTURES/corpus/callgrind/vg319-instr-noline.out"
	fails_with 'function, file' cg-totals --by colour "$REAL"
}

@test "--by object, part and thread" {
	local threads=("$FIXTURES"/corpus/callgrind/vg319-threads.out-0{2,3,2})

	printf 'events: Ir\nob=a\nfn=f\n1 1\nfn=g\n1 2\nob=b\nfn=f\n1 4\n' >in
	same "$(rows '"\(.object)=\(.self.Ir)"' --by object in)" 'b=4 a=3'
	same "$(rows '"\(.part)=\(.self.Ir)"' --by part "${threads[@]}")" '1=1895 0=1095 2=1095'
	same "$(rows '"\(.thread)=\(.self.Ir)"' --by thread "${threads[@]}")" '2=2190 3=1895'
}

@test "--by process and thread sum the parts of each, and name them" {
	part() {
		printf 'pid: %s\ncmd: %s\nthread: %s\nevents: Ir\nfn=f\n1 %s\ntotals: %s\n' "$@" "$4"
	}
	{ part 7 make 1 1 && part 8 'cc a.c' 1 2 && part 7 make 2 4 && part 9 'cc a.c' 1 8; } >in
	same "$(rows '"\(.pid):\(.command)=\(.self.Ir)"' --by process in)" '9:cc a.c=8 7:make=5 8:cc a.c=2'
	same "$(cg-totals --by process --top 1 in)" $'#Ir\t%\tcum%\tpid\tcommand\n8\t53.33\t53.33\t9\tcc a.c'
	sed 's/^events/desc: Stacks: complete\n&/; s/^thread: 2/&\ndesc: Thread: worker/' in >sampled
	same "$(rows '"\(.thread):\(.name)=\(.self.Ir)"' --by thread --process 7 sampled)" '2:worker=4 1:make=1'
}

@test "--by input keeps the order given, and marks the largest step" {
	for cost in 100 110 50 55; do
		graph f=$cost && mv in $cost
	done
	same "$(cg-totals --by input 100 110 50 - <./55 | tr '\t\n' ' |')" \
		'#Ir change % input note|100 - - 100 |110 10 10.00 110 |50 -60 -54.55 50 largest step|55 5 10.00 - |'
	same "$(rows '[.input, .change.Ir, .largest_step] | tojson' --by input 50 55 50)" \
		'["50",null,null] ["55","5",true] ["50","-5",null]'
	lacks "$(cg-totals --by input 50 50)" largest
	printf 'events: Dr\nfn=f\n1 1\n' >other
	fails_with 'other: unsupported: its events differ' cg-totals --by input 50 other
	fails_with --sort cg-totals --by input --sort name 50
}

@test "--by input follows a function across builds, by any name that it has had" {
	build() {
		printf '%s\n' 'events: Ir' "ob=/$1/app" "fl=/$1/src/a.c" fn=main '1 1' "cfn=$2" 'calls=1 1' "1 $3" \
			"fn=$2" "1 $3" "fl=/$1/src/b.c" fn=work '1 1000' >"$1"
	}
	build one work 10
	build two work.constprop.0 30
	build three other 5
	same "$(rows '.self.Ir, .absent // empty' --by input -f work --file '/one/*/a.c' one two three)" '10 30 0 true'
	same "$(rows .self.Ir --by input -f work --file '/two/*/a.c' one two)" '10 30'
	same "$(rows .self.Ir --by input --exclude-file b.c one two)" '11 31'
	same "$(rows '.inclusive.Ir, .change.Ir' --by input -i -f main one two)" '11 null 31 20'
	fails_with 'one function' cg-totals --by input -i -f work one two
	fails_with "no function matches 'none'" cg-totals --by input -f none one two
}

@test "--rate is a percentage of each row's sums, and shows no other event" {
	printf 'events: Ir Dr D1mr\nfn=f\n1 9 10 1\n2 0 30 0\nfn=g\n1 1 0 0\n' >in
	same "$(cg-totals --rate D1mr/Dr in | cut -f 1,4,5 | xargs)" '#Ir D1mr/Dr function 9 2.50 f 1 - g'
	same "$(rows '.rates["L1m/Ir"]' --rate L1m/Ir --by line in)" '10.00 null'
	same "$(cg-totals --json --event Dr --rate D1mr/Dr in | jq -c '[.events, .rates]')" '[["Dr"],{"D1mr/Dr":"2.50"}]'
	same "$(cg-totals --sum --event all --rate L1m/Dr --rate D1mr/Dr in | xargs)" '10 40 1 2.50 2.50'
	fails_with --rate cg-totals --rate Dr in
	fails_with "no event 'Bc'" cg-totals --rate Ir/Bc in
}

@test "--top shows the first rows of the whole order" {
	for sort in self inclusive calls name; do
		cg-totals --sort $sort --floor 0.001 "$REAL" | grep -v 'as a whole' >all
		for top in 0 1 7 60 999; do
			cg-totals --sort $sort --floor 0.001 --top $top "$REAL" | grep -v 'as a whole' |
				cmp - <(head -n $((top + 1)) all)
		done
	done
}

@test "--sort, --top, --threshold and --floor order and cut the rows, but not the total" {
	graph c=10 b=30 a=10 d=50
	same "$(selves in)" 'd=50 b=30 a=10 c=10'
	same "$(selves --sort name in)" 'a=10 b=30 c=10 d=50'
	same "$(selves --top 1 in)" 'd=50'
	same "$(selves --threshold 80 in)" 'd=50 b=30'
	same "$(selves --threshold 80.01% in)" 'd=50 b=30 a=10'
	same "$(selves --floor 30 in)" 'd=50 b=30'
	same "$(cg-totals --top 1 --json in | jq -r .total.Ir)" 100
	fails_with --top cg-totals --top -1 in
	fails_with --threshold cg-totals --threshold 1e3 in
	fails_with --sort cg-totals --sort Dr in
}

@test "--sort by another event, by inclusive cost and by calls" {
	printf 'events: A B\nfn=f\n1 2 1\nfn=g\n1 1 2\n' >in
	same "$(rows .function --event all --sort B in)" 'g f'
	same "$(rows .function --sort inclusive "$CASES/recursion.cg")" 'main f'
	same "$(rows .calls --sort calls "$CASES/recursion.cg")" '3 0'
}

# Inclusive costs

@test "the inclusive costs of the small cases" {
	same "$(inclusives "$CASES/recursion.cg")" 'f=30 main=40'
	same "$(inclusives "$CASES/overload.cg")" 'f(float)=7 f(int)=9'
	same "$(inclusives "$CASES/mutual.cg")" 'a=20* b=20* main=41'
	same "$(cg-totals --inclusive --json "$CASES/mutual.cg" | jq -c '.cycles[] | [.inclusive.Ir, .calls]')" \
		'["40","1"]'
	has "$(cg-totals --inclusive "$CASES/mutual.cg")" '<cycle 1 as a whole>'
}

@test "the inclusive costs of a real profile, folded or not" {
	for answer in main=1123417 load=824549 fib=72335 is_even=15004; do
		same "$(cg-totals --inclusive --sum --function "${answer%=*}" "$REAL")" "${answer#*=}"
		same "$(cg-totals --inclusive --sum --fold --function "${answer%=*}" "$REAL")" "${answer#*=}"
	done
}

# shellcheck disable=SC2016 # the variables are jq's
@test "an unmarked function costs what the calls to it do" {
	cg-inspect --json --kind call "$REAL" >calls
	cg-totals --inclusive --json "$REAL" >totals
	run -0 jq -nc 'def id: [.object, .file, .function] | tojson;
		(reduce input.records[] as $call ({}; .[$call.target | id] += ($call.values.Ir | tonumber))) as $in |
		[input.rows[] | select($in[id] and (.function | test("\u00272") | not))] |
		[length > 200, map(select(.cycle or $in[id] != (.inclusive.Ir | tonumber)))]' calls totals
	same "$output" '[true,[]]'
}

@test "marks make an unmarked function exact, even on a cycle" {
	graph main=1 'main>a=7' a=1 'a>b=6' b=2 "b>a'2=4" "a'2=4" 'main>b=3' b=1 'b>a=2' a=2
	same "$(inclusives in)" "a=9 a'2=4 b=9 main=11"
	same "$(inclusives --fold in)" 'a=9 b=9 main=11'
}

@test "folding adds clones, but not a cold part, nor clones that reach each other" {
	graph main=1 'main>f=5' f=2 'f>f.cold=3' f.cold=3 'main>f.isra.0=4' f.isra.0=4
	same "$(inclusives --fold in)" 'f=9 main=10'
	graph main=1 'main>a=7' a=1 'a>run=6' run=2 'run>a.constprop.0=4' a.constprop.0=4 \
		'main>run=1' run=1
	same "$(inclusives --fold in)" 'a=5* main=9 run=7'
}

@test "a folded function that is also a root keeps its cost as a root" {
	graph d=100 'c>d.isra.0=9' d.isra.0=1 'd.isra.0>d=8' d=2 "d>c'2=6" "c'2=6"
	[[ $(inclusives --fold --function d in) =~ ^d=(109|103\*)$ ]]
}

@test "a figure is capped at the total, and one that rests on a wrapped cost says so" {
	local wrapped=$FIXTURES/corpus/callgrind/vg319-clientreq.out

	graph main=1 'main>f=7' f=5
	same "$(inclusives in)" 'f=5 main=6'
	same "$(rows '.inclusive.Ir, .wrapped' --inclusive --function main "$wrapped")" '1785 true'
	has "$(cg-totals --inclusive --function main "$wrapped")" wrapped
	fails_with wrapped cg-totals --inclusive --sum --function main "$wrapped"
}

@test "--inclusive shows costs per call, and functions with no self line" {
	graph main=1 'main>f=4' 'main>f=6' 'main>f=0' f=5 'f>g=5' 'g>h=5' h=5
	same "$(cg-totals --inclusive --function f in | tail -n 1 | cut -f 1,4,6-9)" $'5\t10\t3\t1.67\t3.33\tf'
	same "$(cg-totals --inclusive --function main in | tail -n 1 | cut -f 6-8)" $'0\t-\t-'
	same "$(inclusives in)" 'f=10 g=5 h=5 main=11'
	same "$(selves in)" 'f=5 h=5 main=1'
	fails_with 'one function' cg-totals --inclusive --sum in
}

@test "--fold drops a static function's link number, but not a program's version" {
	printf 'python3.11;helper.5 1\npython3.12;helper.8 2\n' | cg-import >in
	same "$(cg-totals --fold --inclusive --json in | jq -r '[.rows[].function] | sort | join(" ")')" \
		'helper python3.11 python3.12'
}

@test "with negative costs, a filter that removes nothing keeps the shares, and cum% ends at 100" {
	printf 'events: Ir\nfl=a.c\nfn=f\n1 30\n2 -20\nfn=g\n3 -30\n' >in
	for filter in '' --exclude-function=h; do
		same "$(cg-totals --by line ${filter:+"$filter"} in | tail -n +2 | cut -f 2,3 | xargs)" \
			'75.00 37.50 -50.00 62.50 -75.00 100.00'
	done
}

@test "shortening never cuts an escape in two" {
	printf 'events: Ir\nfl=d\xe9j\xe0\xe0\xe0\xe0 vu.c\nfn=f\n1 30\n' >in
	for columns in {30..45}; do
		has "$(COLUMNS=$columns cg-totals --aligned --by file in)" ' d\xe9'
	done
}
