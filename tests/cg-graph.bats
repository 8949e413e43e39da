#!/usr/bin/env bats
# shellcheck disable=SC2154 # bats sets stderr

load helper

APP=$FIXTURES/pairs/c/before.out

# profile ITEM...: an item is "FUNCTION COST" or "CALLER CALLEE COST".
profile() {
	printf '%s\n' "$@" | to_profile
}

to_profile() {
	awk 'BEGIN { print "events: Ir" }
		{ print "fn=" $1; if (NF == 3) print "cfn=" $2 "\ncalls=1 1"; print 1, $NF }'
}

stacks() {
	cg-graph --folded "$@" 2>/dev/null | paste -sd '|'
}

sum_stacks() {
	local cost sum=0
	for cost in $(cg-graph --folded "$@" 2>/dev/null | awk '{ print $NF }'); do
		((sum += cost, 1))
	done
	echo "$sum"
}

nodes() {
	cg-graph --json "$@" | jq -r '[.nodes[].function] | join(" ")'
}

@test "a box has inclusive and self percent and calls, and an arrow percent and calls" {
	run -0 cg-graph "$APP"
	has "$(grep '<b>lookup</b>' <<<"$output" | sed 's/<[^<>]*>/ /g' | tr -s ' ')" \
		'lookup app.c 8.38% (self 1.20%) 1&#215;'
	has "$output" '"  6.86%\n  1,000&#215;"'
	lacks "$output" 599
}

@test "thresholds cut nodes and edges, and a cost at the threshold stays" {
	profile 'main 890' 'main a 101' 'main b 5' 'main c 4' 'a 100' 'a b 1' 'b 6' 'c 4' >in.out
	same "$(cg-graph in.out | grep -c '<table')" 3
	same "$(cg-graph in.out | grep -c -- '->')" 3
	same "$(cg-graph --edge-threshold 0.2 in.out | grep -c -- '->')" 2
	same "$(nodes in.out)" 'main a b c'
	same "$(nodes --node-threshold 0.6 in.out)" 'main a b'
}

@test "--root, --leaf and filters choose nodes" {
	profile 'main a 7' 'main b 2' 'a 3' 'a c 4' 'b 2' 'c 4' >in.out
	same "$(nodes --root a in.out)" 'a c'
	same "$(nodes --leaf c in.out)" 'main a c'
	same "$(nodes --root a --leaf a in.out)" a
	same "$(nodes --exclude-function a in.out)" 'main c b'
	fails_with "no function matches --root 'z'" cg-graph --root z in.out
}

@test "JSON links nodes by id, and holds no bare number" {
	cg-graph --json "$APP" >graph.json
	no_bare_numbers <graph.json
	same "$(jq -r '.nodes as $n | .edges[] | select($n[.callee | tonumber].function == "load") |
		[$n[.caller | tonumber].function, .count, .inclusive.Ir] | join(" ")' graph.json)" \
		'main 1 824549'
}

@test "a forest has exact stacks, without marks, however small" {
	profile 'main 1' "main f'main 9000002" "f'main 9000000" "f'main f'2'f'main 2" "f'2'f'main 2" \
		"it's 3" >in.out
	run -0 --separate-stderr cg-graph --folded in.out
	same "$(paste -sd '|' <<<"$output")" "it's 3|main 1|main;f 9000000|main;f;f 2"
	same "$stderr" ''
	has "$(cg-graph --flame in.out)" 'Exact stacks'
	same "$(stacks --root f in.out)" 'f 9000000|f;f 2'
}

@test "a shared callee is split in proportion, and labelled as estimated" {
	profile 'a s 30' 'b s 10' 's 20' 's t 20' 't 20' | sed 's/^calls=1/calls=4/' >in.out
	same "$(stacks in.out)" 'a;s 15|a;s;t 15|b;s 5|b;s;t 5'
	has "$(cg-graph --folded in.out 2>&1)" estimated
	has "$(cg-graph --flame in.out)" estimated
	same "$(stacks --min-share 20 in.out)" 'a;s 15|a;s;t 15|b;s 5|b;s;[other calls] 5'
	same "$(stacks --exclude-function s in.out)" 'a;s;t 15|b;s;t 5'
}

@test "recursion is counted once, and a root may also be called" {
	same "$(stacks "$FIXTURES/cases/mutual.cg")" 'main 1|main;a 20|main;a;b 20'
	same "$(stacks "$FIXTURES/cases/recursion.cg")" 'main 10|main;f 30'
	same "$(profile 'main 1' 'main f 4' 'f 10' | stacks)" 'f 6|main 1|main;f 4'
	same "$(profile 'a 1' 'a b 9' 'b 2' 'b a 9' | stacks)" 'b 2|b;a 1'
	same "$(sum_stacks --root fib "$APP")" 72335
	same "$(sum_stacks --root main --root load "$APP")" 1123417
}

@test "stacks sum to the total whatever the calls claim" {
	for seed in $(seq 40); do
		awk -v seed="$seed" 'function name() { return "f" int(rand() * 5) (rand() < .3 ? "\0472" : "") }
			BEGIN {
				srand(seed); split("0 1 50 999 -7 18446744073709551000", costs)
				for (i = 0; i < 6; i++) print name(), int(rand() * 100)
				for (i = 0; i < seed / 2; i++) print name(), name(), costs[1 + int(rand() * 6)]
			}' | to_profile >in.out
		same "$(sum_stacks in.out)" "$(cg-totals --sum in.out)"
	done
	same "$(sum_stacks "$FIXTURES/cases/big.cg")" 9007203549708289
	same "$(sum_stacks --object app "$APP")" "$(cg-totals --sum --object app "$APP")"
}

@test "negative costs are folded where exact, and else refused" {
	same "$(stacks "$FIXTURES/cases/negative.cg")" 'f 100|g -90'
	fails_with 'negative costs' cg-graph --flame "$FIXTURES/cases/negative.cg"
	profile 'a s 1' 'b s 1' 's -2' >in.out
	fails_with 'negative costs' cg-graph --folded in.out
}

@test "imported stacks come back in byte order, and show no call counts" {
	printf '%s\n' 'a;b 1' 'a 5' 'a!;c 2' 'a 1;x 3' 'a b 4' 'a~ 6' 'a;b;a;b 7' >stacks.txt
	same "$(cg-import stacks.txt | cg-graph --folded 2>&1)" "$(LC_ALL=C sort stacks.txt)"
	lacks "$(cg-import stacks.txt | cg-graph)" '&#215;'
	has "$(cg-import "$FIXTURES/import/perf/fp.txt" | cg-graph --flame)" 'Exact stacks'
}

@test "exponentially many paths take bounded work" {
	awk 'BEGIN {
		for (i = 0; i < 60; i++) for (j = 0; j < 4; j++) print "f" i "_" j % 2, "f" i + 1 "_" int(j / 2), 500000
		print "f60_0 1000000\nf60_1 1000000" }' | to_profile >in.out
	same "$(cg-graph --folded in.out 2>/dev/null | awk '{ sum += $NF } END { print sum, NR }')" \
		'2000000 8192'
	fails_with 'raise --min-share' cg-graph --folded --min-share 0 in.out
}

@test "names stay text" {
	printf 'events: Ir\nfn=</script>]]>&"\\N;\033\351\n1 5\nfn=\n1 5\n' >in.out
	cg-graph --flame in.out >flame.svg
	cg-graph in.out | dot -Tsvg >calls.svg
	has "$(xmllint --xpath 'string(//*[@id="frames"])' flame.svg)" '</script>]]>&"\N;\x1b\xe9'
	has "$(xmllint --nonet --xpath 'string(/)' calls.svg)" '</script>]]>&"\N;\x1b\xe9'
	same "$(stacks in.out)" '</script>]]>&"\N:\x1b\xe9 5|[unknown] 5'
}

@test "a tooltip keeps the backslashes of a name" {
	printf 'events: Ir\nfn=App\\Node\\Graph\\n\\\\&amp;\n1 5\n' >in.out
	same "$(cg-graph in.out | dot -Tsvg | xmllint --nonet --xpath 'string(//*[@class="node"]//@*[local-name()="title"])' -)" \
		'App\Node\Graph\n\\&amp;'
}

@test "--before shows both sides, and what is gone" {
	profile 'main 1' 'main old 40' 'old 40' 'main same 9' 'same 9' 'main up 50' 'up 50' >before.out
	profile 'main 1' 'main fresh 7' 'fresh 7' 'main same 9' 'same 9' 'main up 90' 'up 90' >after.out
	same "$(stacks --before before.out after.out)" 'main 1 1|main;fresh 0 7|main;old 40 0|main;same 9 9|main;up 50 90'
	same "$(stacks --before before.out --root old after.out)" 'old 40 0'
	same "$(stacks --before "$APP" --root fib "$APP")" 'fib 72335 72335'
	run -0 cg-graph --flame --before before.out after.out
	has "$output" 'data-cost="147" data-change="+7.00%"'
	has "$(grep -A1 '<title>old' <<<"$output" | tr -d '\n')" 'data-cost="40" data-change="gone" class="gone"'
	has "$(grep -A1 '<title>old' <<<"$output")" '#5f9be6'
	has "$(grep -A1 '<title>up' <<<"$output")" '#f5948b'
	cg-graph --before before.out after.out >graph.dot
	has "$(grep '<b>old</b>' graph.dot)" '-40, gone (self -40)'
	same "$(dot -Tsvg -o graph.svg graph.dot 2>&1)" ''
	cg-graph --json --before before.out after.out | tee graph.json | no_bare_numbers
	same "$(jq -r '[.nodes[] | "\(.function):\(.before.inclusive.Ir)>\(.inclusive.Ir)"] | join(" ")' graph.json)" \
		'main:100>107 up:50>90 same:9>9 fresh:null>7 old:40>null'
	same "$(jq -c '[.edges[] | select(.gone) | .before.inclusive.Ir]' graph.json)" '["40"]'
}

@test "--before pairs functions as cg-diff does, and --patch marks those that were edited" {
	printf 'events: Ir\nfl=/old/a.c\nfn=f.part.0\n3 5\nfn=g\n9 5\n' >before.out
	printf 'events: Ir\nfl=/new/a.c\nfn=f.part.1\n3 8\nfn=g\n9 5\n' >after.out
	printf '%s\n' '--- a/a.c' '+++ b/a.c' '@@ -3 +3 @@' '-old' '+new' >change.patch
	same "$(stacks --before before.out after.out)" 'f 5 8|g 5 5'
	same "$(cg-graph --json --before before.out --patch - after.out <change.patch |
		jq -c '[.nodes[] | select(.edited) | .function]')" '["f"]'
	fails_with '--patch is only for --before' cg-graph --patch change.patch after.out
}

@test "Graphviz accepts each case without a word" {
	for file in "$FIXTURES"/cases/*.cg "$APP"; do
		cg-graph "$file" >graph.dot
		same "$(dot -Tsvg -o graph.svg graph.dot 2>&1)" ''
	done
}

@test "a full disk is an error in each format" {
	for format in --dot --flame --folded --json; do
		fails_with 'No space left' bash -c 'cg-graph "$@" >/dev/full' - "$format" "$APP"
	done
}

@test "options that do not fit the format are refused" {
	fails_with 'choose one' cg-graph --flame --json "$APP"
	fails_with '--leaf is only for' cg-graph --folded --leaf main "$APP"
	fails_with '--min-share is only for' cg-graph --min-share 1 "$APP"
	fails_with 'cannot be combined' cg-graph --root main --exclude-function load "$APP"
}

@test "the README's flame graph is current" {
	cg-graph --flame --fold --root main --min-share 0.2 "$APP" | cmp - "$ROOT/man/flame.svg"
}

@test "hover, zoom and search work in a browser" {
	command -v chromium >/dev/null || skip 'chromium is not installed'
	printf '%s\n' 'main;parse;next;next 10' 'main;parse 15' 'main;run;next 5' 'main;run 70' |
		cg-import | cg-graph --flame | sed '$d' >page.svg
	cat >>page.svg <<-'END'
		<script><![CDATA[
		const named = name => [...frames.values()].findLast(frame => frame.name == name).rect;
		const percent = name => Math.round(100 * named(name).getBoundingClientRect().width /
			named('all').getBoundingClientRect().width);
		const fire = (target, type) => target.dispatchEvent(new Event(type, {bubbles: true}));
		const seen = [percent('parse')];
		fire(named('parse'), 'mouseover');
		seen.push(byId('details').textContent);
		fire(named('parse'), 'click');
		seen.push(percent('parse'), percent('next'), percent('run'));
		byId('search').value = '^ne.t';
		fire(byId('search'), 'input');
		seen.push(document.querySelectorAll('.match').length, byId('matched').textContent);
		dispatchEvent(new KeyboardEvent('keydown', {key: 'Escape'}));
		seen.push(percent('run'), document.querySelectorAll('.match').length);
		byId('title').textContent = seen.join('|');
		]]></script></svg>
	END
	flags=(--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking
		--disable-component-update --disable-sync --user-data-dir="$PWD/browser")
	[ "$(id -u)" != 0 ] || flags+=(--no-sandbox)
	run -0 --separate-stderr timeout 60 chromium "${flags[@]}" --dump-dom "file://$PWD/page.svg"
	has "$output" '>25|25 samples, 25.00%; self 15.00%: parse|100|40|0|3|Matched 15.00%|75|0<'
}
