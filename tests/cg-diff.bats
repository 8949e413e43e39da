#!/usr/bin/env bats
# Limits, the gate, and the reports.

load helper
load diff

@test "the text leads with the verdict and fits one screen" {
	run -1 cg-diff --limit 2% "$C/before.out" "$C/after.out"
	same "${lines[0]}" 'FAIL  Ir 1,251,821 -> 1,293,362  +3.32% (+41,541), over the limit of 2%'
	has "$output" '1,000 -> 2,000 calls, costing 85,900 -> 138,240'
	has "$output" 'at app.c:29 (+1,000 calls, +69,120)'
	NO_COLOR=1 on_terminal 80 "stty rows 24; cg-diff '$BUILDS'/gxx/before* '$BUILDS'/gxx/after*" >screen
	has "$(cat screen)" 'main -> '
	[ "$(wc -l <screen)" -lt 24 ]
	[ "$(wc -L <screen)" -le 80 ]
}

@test "JSON has no bare number, and --all adds the rows that are the same" {
	cg-diff --json --root main --limit 9% --limit-each 99% "$C/before.out" "$C/after.out" | no_bare_numbers
	same "$(ask '[.rows[].status] | unique' "$C/before.out" "$C/after.out")" '["added","changed","removed"]'
	same "$(ask '[.rows[] | select(.function == "helper") | .status]' --all "$C/before.out" - <"$C/after.out")" \
		'["same","same"]'
}

@test "a rise equal to the limit passes, and one more fails, past 2^53 too" {
	profile a fn=f '1 10000000000000000000'
	profile b fn=f '1 10250000000000000000'
	profile c fn=f '1 10250000000000000001'
	for limit in 2.5% Ir=2.5% 250000000000000000; do
		run -0 cg-diff --limit "$limit" a b
		run -1 cg-diff --limit "$limit" a c
		run -0 cg-diff --limit "$limit" c a
	done
}

@test "a limit brings in its event or formula, and events are matched by name" {
	printf 'events: Ir Bcm\nfn=f\n1 100 10\n' >a
	printf 'events: Bcm Ir\nfn=f\n1 20 100\n' >b
	same "$(ask '[.events, [.limits[] | [.event, .exceeded]]]' -l 0% -l Bcm=99% a b)" \
		'[["Ir","Bcm"],[["Ir",false],["Bcm",true]]]'
	run -0 cg-diff --limit 'Cyc=Ir+10*Bcm=50%' a b
	run -1 cg-diff --event 'Cyc=Ir+10*Bcm' --limit Cyc=49% a b
	run -1 cg-diff --event Ir --limit CEst=99 a b
	run -1 cg-diff --limit 0% --limit Bcm=99% <(cat a) <(cat b)
	run -0 cg-diff --limit Bcm=100% - b <a
	run -1 cg-diff --event all --limit 1% a b
}

@test "--limit-each counts added functions, and ignores rises under the floor" {
	profile a fn=big '1 100000' fn=small '1 10'
	profile b fn=big '1 90000' fn=small '1 109' fn=new '1 101'
	same "$(ask '[.rows[] | select(.exceeded) | .function]' --limit-each 500% a b)" '["new"]'
	same "$(ask '[.rows[] | select(.exceeded) | .function]' --limit-each 500% --floor 99 a b)" '["new","small"]'
	run -0 cg-diff --limit-each 5% --floor 1% a b
	run -0 cg-diff --limit-each 101 a b
	run -1 cg-diff --limit-each 100 a b
}

@test "--root compares an inclusive cost, and tells the rest" {
	same "$(ask '[.total.Ir.before, .total.Ir.delta, .outside.Ir.delta, .causes[0].caller.function]' \
		--root lookup "$C/before.out" "$C/after.out")" '["104909","57340","-15799","lookup"]'
	fails_with 'matches both' cg-diff --root helper "$C/before.out" "$C/after.out"
	same "$(ask .total.Ir.after --root helper --file other.c "$C/before.out" "$C/after.out")" 32644
	same "$(ask .total.Ir.before --root apply "$BUILDS"/gxx/before* "$BUILDS"/gxx/after*)" 125017
}

@test "a root on a cycle answers for the whole cycle" {
	profile a fn=main 'call a 1 30' fn=a '1 10' 'call b 2 35' fn=b '1 20' 'call a 1 15'
	profile b fn=main 'call a 1 60' fn=a '1 10' 'call b 2 80' fn=b '1 50' 'call a 1 30'
	run -1 cg-diff --root a --limit 1% a b
	has "$output" '30 -> 60'
}

@test "a gate refuses what it cannot judge" {
	local corpus=$FIXTURES/corpus/callgrind
	head -c 30000 "$C/after.out" >cut.out
	fails_with truncated cg-diff --limit 2% --partial "$C/before.out" cut.out
	run -0 cg-diff --partial "$C/before.out" cut.out
	fails_with 'collected nothing' cg-diff --limit 2% "$C/before.out" "$BUILDS/collected-nothing.out"
	fails_with 'collected nothing' cg-diff --limit 2% "$BUILDS/collected-nothing.out" "$C/after.out"
	fails_with 'filters leave' cg-diff --limit 2% --exclude-object '*' "$C/before.out" "$C/after.out"
	fails_with "no event 'Dr'" cg-diff --limit Dr=2% "$corpus/vg319-allevents.out" "$C/after.out"
	fails_with 'no function matches' cg-diff --limit 2% --root lookup "$C/before.out" "$BUILDS"/stripped/after*
	fails_with 'no function matches' cg-diff --limit 2% --root lookup "$BUILDS"/stripped/before* "$C/after.out"
	profile wrapped fn=main '1 5' 'call f 1 18446744073709551000' fn=f '1 5'
	fails_with wrapped cg-diff --limit 2% --root main wrapped wrapped
}

@test "bad usage is status 2" {
	fails_with 'two profiles' cg-diff "$C/before.out"
	fails_with 'only once' cg-diff - - <"$C/before.out"
	fails_with excluded cg-diff --root main --exclude-object 'ld*' "$C/before.out" "$C/after.out"
	for limit in '' 2.5 -1 Ir= =2 2%%; do
		fails_with --limit cg-diff --limit "$limit" "$C/before.out" "$C/after.out"
	done
}

@test "a different Valgrind or cache is noted" {
	sed 's/3\.27\.1/3.19.0/; s/^desc: LL cache:.*/desc: LL cache: 8388608 B/' "$C/after.out" >other.out
	same "$(ask '.notes | length' "$C/before.out" "$C/after.out")" 0
	run -0 cg-diff "$C/before.out" other.out
	has "$output" 'Valgrind version: callgrind-3.27.1 before, callgrind-3.19.0 after'
	has "$output" 'LL cache geometry'
}

@test "--each gives a row a benchmark, details for failures, and misses none" {
	mkdir -p old/same new/same
	cp "$C/before.out" old/slow
	cp "$C/after.out" new/slow
	cp "$C/before.out" old/same/1
	cp "$C/before.out" new/same/2
	cp "$C/after.out" new/fresh
	same "$(ask '[.verdict, (.benchmarks[] | [.name, .status, .verdict])]' --each -l 2% old new)" \
		'["fail",["slow","compared","fail"],["fresh","added",null],["same","compared","pass"]]'
	for format in --top=3 --markdown; do
		run -1 cg-diff --each --limit 2% "$format" old new
		has "${lines[0]}" '1 of 2 benchmarks over a limit'
		same "$(grep -c 'app.c:29.* (+1,000 calls' <<<"$output")" 1
	done
	rm new/slow
	fails_with 'new/slow: io: the benchmark is missing' cg-diff --each --limit 9% old new
	: >new/slow
	fails_with 'new/slow: truncated: the input is empty' cg-diff --each --limit 9% old new
	same "$(ask '.benchmarks[2].status' --each old new)" removed
}

# shellcheck disable=SC2016 # the backticks are Markdown
@test "names are inert in Markdown and on a terminal" {
	profile a fn=f '1 1'
	profile b 'fl=@file' $'fn=a|b`c<script>@user #12 \e[2J\xe9' '1 9'
	run -0 cg-diff --markdown a b
	has "$output" '| `` a\|b`c<script>@user #12 \x1b[2J\xe9 `` |'
	has "$output" '| `@file` |'
	run -0 cg-diff a b
	has "$output" '\x1b[2J\xe9'
}

@test "Markdown fits a comment, whatever is asked" {
	profile a fn=f '1 1'
	awk 'BEGIN { print "events: Ir"; for (i = 0; i < 300; i++) name = name "|";
		for (i = 0; i < 2000; i++) print "fn=" name i "\n1 5" }' >b
	cg-diff --markdown --all a b >comment
	[ "$(wc -c <comment)" -lt 65536 ]
	has "$(tail -1 comment)" 'cut here'
}

@test "a limit on a list of events is refused, not held for its first alone" {
	printf 'events: Ir Dr\nfn=f\n1 100 1\n' >a
	printf 'events: Ir Dr\nfn=f\n1 100 50\n' >b
	run -2 cg-diff --limit Ir,Dr=5% a b
	has "$output" 'a limit names one event'
}

@test "pipes give the events that files do" {
	printf 'events: Ir Dr Dw\nfn=f\n1 100 1 1\n' >a
	same "$(ask .events --limit 1% --limit Dw=1% <(cat a) <(cat a))" '["Ir","Dw"]'
}

@test "with no limit, only JSON says pass" {
	profile a fn=f '1 1'
	profile b fn=f '1 9'
	same "$(cg-diff a b | head -1)" 'INFO  Ir 1 -> 9  +800.00% (+8), no limit set'
	has "$(cg-diff --markdown a b)" '### INFO'
	same "$(ask .verdict a b)" pass
}

@test "a change too fine to show for each call is shown whole" {
	profile a fn=main '1 1' 'call f 1000 52500' fn=f '1 52500'
	profile b fn=main '1 1' 'call f 1000 52510' fn=f '1 52510'
	has "$(cg-diff a b)" 'own cost 52,500 -> 52,510 over 1,000 calls'
}

@test "files of one name are shown with enough of their paths to tell them apart" {
	profile a fl=/p/x/util.c fn=h '1 1' fl=/p/y/util.c fn=h '1 1' fl=/p/m.c fn=g '1 1'
	profile b fl=/p/x/util.c fn=h '1 9' fl=/p/y/util.c fn=h '1 1' fl=/p/m.c fn=g '1 5'
	run -0 cg-diff a b
	has "$output" 'at x/util.c:1'
	has "$output" 'at m.c:1'
	has "$(cg-diff --markdown a b)" 'x/util.c'
}

@test "a root that two programs have is told by their names" {
	printf 'events: Ir\nob=/bin/sh\nfn=main\n1 5\nob=/bin/app\nfn=main\n1 7\n' >both
	fails_with 'main in /bin/sh and main in /bin/app' cg-diff --root main both both
}
