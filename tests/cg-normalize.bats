#!/usr/bin/env bats
load helper

CASES=$FIXTURES/cases

@test "positions are absolute, callees explicit, and ids fresh in each part" {
	cat >in <<-'EOF'
		colour: blue
		positions: instr line
		events: Ir
		ob=(9) app
		fl=(8) a.c
		fn=(7) f
		0x10 10 3
		cfn=(6) g
		calls=2 +16 -5
		+1 * 4
		part: 2
		events: Dr
		ob=(9)
		fl=(8)
		fn=(6)
		+5 4
	EOF
	cg-normalize in | grep . >normal
	diff - normal <<-'EOF'
		# callgrind format
		desc: Format: cg 2, ends in totals
		colour: blue
		positions: instr line
		events: Ir
		ob=(1) app
		fl=(1) a.c
		fn=(1) f
		16 10 3
		cob=(1)
		cfi=(1)
		cfn=(2) g
		calls=2 32 5
		17 10 4
		# another part follows
		totals: 3
		desc: Format: cg 2, ends in totals
		part: 2
		events: Dr
		ob=(1) app
		fl=(1) a.c
		fn=(1) g
		5 4
		totals: 4
	EOF
}

@test "files of different producers keep their records in one output" {
	local files=("$FIXTURES"/corpus/{callgrind/vg319-fn-after-fi.out,gopprof/cpu.out,xdebug/append.out}
		"$CASES"/{nocmd,inline}.cg "$FIXTURES/corpus/cachegrind/vg319-cg_diff.out")

	cg-normalize "${files[@]}" >normal
	diff <(cg-inspect "${files[@]}" | cut -f 1,3-) <(cg-inspect normal 2>&1 | cut -f 1,3-)
}

@test "a part keeps its own producer and command beside other files" {
	cg-normalize "$FIXTURES/corpus/callgrind/vg319-cxx.out" "$CASES/nocmd.cg" >normal
	same "$(cg-inspect --summary --json normal | jq -c '.parts[1] | [.producer, .command]')" '["",""]'
}

@test "a part with nothing but a summary stays a part" {
	printf 'events: Ir\n1 1\n==== NEW PROFILING FILE\nsummary: 5\n' | cg-normalize >normal
	same "$(cg-inspect --summary normal | grep -c ^part)" 2
	same "$(cg-totals --sum normal 2>&1)" 1
}

@test "a cut in the output is noticed, if it would be in the input" {
	cg-normalize "$FIXTURES/corpus/callgrind/vg319-cxx.out" | head -n -4 >cut.out
	fails_with truncated cg-totals cut.out
}

@test "--part keeps the producer and command that the part inherits" {
	cg-normalize --part 1 "$FIXTURES/corpus/callgrind/vg319-clientreq.out" >normal
	same "$(cg-inspect --summary --json normal | jq -c '.parts[] | [.producer, .command, .total.Ir]')" \
		'["callgrind-3.19.0","./cr","1598"]'
}

@test "--event and the filters give a file with true totals" {
	cg-normalize --event Dr,CEst "$CASES/cycles.cg" >normal
	same "$(cg-totals --sum --event all normal 2>&1)" $'200\t1700'
	cg-normalize --function main "$FIXTURES/pairs/c/before.out" >normal
	same "$(cg-totals --sum normal 2>&1)" "$(cg-totals --sum --function main "$FIXTURES/pairs/c/before.out")"
	lacks "$(<normal)" 'summary: 1251821'
}

@test "--merge sums into one part, whatever the order of the input" {
	cg-normalize --merge "$CASES"/{parts,samename,recursion}.cg >merged
	cg-normalize --merge "$CASES"/{recursion,samename,parts}.cg | cmp - merged
	same "$(cg-inspect --jsonl --kind self merged |
		jq -r '"\(.part):\(.file):\(.function):\(.positions.line)=\(.values.Ir)"' | xargs)" \
		'0:a.c:f:1=14 0:a.c:f:5=30 0:a.c:helper:1=3 0:a.c:main:1=10 0:b.c:helper:1=8'
}

@test "--merge matches events by name, and refuses to invent one" {
	printf 'events: A B\nfn=f\n1 1 10\n' >ab
	printf 'events: B A\nfn=f\n1 20 2\n' >ba
	printf 'events: A\nfn=f\n1 4\n' >a
	same "$(cg-normalize --merge ab ba | cg-totals --sum --event all)" $'3\t30'
	fails_with "no event 'B'" cg-normalize --merge ab a
	fails_with "no event 'B'" cg-normalize --merge a ab
}

@test "--merge writes a sum past 2^64 so that it can be read" {
	printf 'events: Ir\nfn=f\n1 18446744073709551615\n' >in
	same "$(cg-normalize --merge in in in | cg-totals --sum 2>&1)" 55340232221128654845
}

@test "--fold and --rename-* are written into the file" {
	same "$(cg-normalize --merge --fold --rename-file 's/x[12]/x/' "$CASES"/rust{A,B}.cg |
		cg-totals --json | jq -c '[.rows[] | .file, .self.Ir]')" '["/ci/x/s.rs","100"]'
}

@test "--output refuses a file that exists, unless --force" {
	mkdir out
	cg-normalize --output out/file "$CASES/nocmd.cg"
	chmod 640 out/file
	fails_with --force cg-normalize --output out/file "$CASES/inline.cg"
	same "$(cg-totals --sum out/file)" 3
	cg-normalize --force --output out/file "$CASES/inline.cg"
	same "$(cg-totals --sum out/file) $(stat -c %a out/file) $(ls -A out)" '10 640 file'
	fails_with 'missing/file: io' cg-normalize --output missing/file "$CASES/nocmd.cg"
}

@test "--output leaves nothing behind when the input is bad" {
	mkdir out
	echo old >out/old
	fails_with truncated cg-normalize --output out/new "$FIXTURES/corpus/xdebug/killed.out"
	fails_with truncated cg-normalize --force --output out/old "$FIXTURES/corpus/xdebug/killed.out"
	same "$(ls -A out) $(<out/old)" 'old old'
}

@test "output that breaks off is refused by the next tool" {
	{ echo 'events: Ir' && yes '1 1' | head -n 100000 && printf 'events: Ir\n1 x\n'; } >in
	run -2 sh -c 'cg-normalize in >broken'
	run -2 cg-totals broken
}

@test "--fold keeps the marks that inclusive costs need" {
	cat >in <<-'END'
		events: Ir
		fn=apply.isra.0
		cfn=outer
		calls=1 1
		1 30
		fn=outer
		1 10
		cfn=apply.isra.0'2
		calls=1 1
		1 20
		fn=apply.isra.0'2
		1 20
	END
	for option in --jobs=1 --merge; do
		cg-normalize --fold "$option" in >folded
		same "$(cg-totals --sum --inclusive --function outer folded)" 30
		lacks "$(<folded)" isra
	done
}
