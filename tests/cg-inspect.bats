#!/usr/bin/env bats
load helper

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cat >in <<-'EOF'
		creator: maker
		cmd: ./app 1
		positions: instr line
		events: Ir Dr
		summary: 99
		ob=app
		fl=a.c
		fn=f
		0x10 10 30 1
		* * 30 1
		fi=i.h
		cfi=b.c
		cfn=g
		calls=2 0x70 70
		+1 +1 5
		jump=3 +4 +4
		* *
		jcnd=1/4 +8 +8
		* *
	EOF
}

@test "JSON has the documented shape" {
	cg-inspect --json in >json
	no_bare_numbers <json
	same "$(jq -r .format json)" cg-inspect/1
	same "$(jq -c '.records[0]' json)" \
		'{"kind":"self","part":"0","line":"9","object":"app","file":"a.c","function":"f","source_file":"a.c","positions":{"instr":"16","line":"10"},"values":{"Ir":"30","Dr":"1"}}'
	same "$(jq -c '.records[2] | [.line, .source_file, .values, .count, .target]' json)" \
		'["15","i.h",{"Ir":"5","Dr":"0"},"2",{"object":"app","file":"b.c","function":"g","positions":{"instr":"112","line":"70"}}]'
	same "$(jq -c '[.records[] | [.kind, .count, .taken]]' json)" \
		'[["self",null,null],["self",null,null],["call","2",null],["jump","3",null],["branch","4","1"]]'
	same "$(jq -c '.parts[] | [.input, .events, .positions, .headers[4], .total]' json)" \
		'["in",["Ir","Dr"],["instr","line"],{"key":"summary","value":"99","line":"5"},{"Ir":"60","Dr":"2"}]'
}

@test "--jsonl has the same records, one a line" {
	same "$(cg-inspect --jsonl in)" "$(cg-inspect --json in | jq -c '.records[]')"
}

@test "a profile with no records is still a document" {
	same "$(echo 'events: Ir' | cg-inspect --json | jq -c '[.records, .parts[].total]')" '[[],{"Ir":"0"}]'
}

@test "text is one row a record, and --hex touches only its addresses" {
	same "$(cg-inspect in | awk -F '\t' '{ print NF }' | uniq -c | xargs)" '6 15'
	has "$(cg-inspect --kind call in)" $'\t17 11\t5 0\t2\t\t112 70\tcall\tf\tg\t'
	has "$(cg-inspect --kind call --hex in)" $'\t0x11 11\t5 0\t2\t\t0x70 70\t'
	same "$(cg-inspect --json --hex in)" "$(cg-inspect --json in)"
}

@test "--kind filters" {
	same "$(cg-inspect --jsonl --kind jump,branch --kind call in | jq -r .kind | xargs)" 'call jump branch'
	fails_with 'self, call, jump or branch' cg-inspect --kind leap in
}

@test "--event and the filters change the records and the totals" {
	same "$(cg-inspect --json --event 'X=Ir+10*Dr' in | jq -c '[.records[0].values, .parts[0].total]')" \
		'[{"X":"40"},{"X":"80"}]'
	same "$(cg-inspect --json --file b.c "$FIXTURES/cases/samename.cg" |
		jq -c '[.records[].values.Ir, .parts[0].total.Ir]')" '["8","8"]'
}

@test "parts are numbered over all input, and keep their own events" {
	same "$(cg-inspect --jsonl "$FIXTURES"/cases/{parts,tailsummary}.cg | jq -c '[.part, .values]' | xargs)" \
		'[0,{Ir:10}] [1,{Ir:4}] [2,{Time_(10ns):200000,Memory_(bytes):64}]'
}

@test "--summary describes the parts, with computed and declared totals" {
	run -0 cg-inspect --summary in
	for line in $'producer\tmaker' $'command\t./app 1' $'events\tIr Dr' $'computed\t60 2' \
		$'summary\t99' $'records\t2 self, 1 call, 1 jump, 1 branch'; do
		has "$output" "$line"
	done
	same "$(cg-inspect --summary --json in | jq -c 'keys')" '["format","parts"]'
}

@test "--check prints nothing and sets the status" {
	run -0 cg-inspect --check in
	same "$output" ''
	echo '1 1 x' >>in
	fails_with 'in:20: syntax' cg-inspect --check in
	same "$output" ''
}

@test "output that breaks off does not look complete" {
	{ echo 'events: Ir' && yes '1 1' | head -n 30000 && echo '1 x'; } >in
	run -2 --separate-stderr cg-inspect --json in
	run ! jq -e .format <<<"$output"
	run -2 --separate-stderr cg-inspect --jsonl in
	has "${output: -100}" '{"error":'
	run -2 --separate-stderr cg-inspect in
	has "${output: -100}" $'\n# incomplete'
}
