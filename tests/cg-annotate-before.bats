#!/usr/bin/env bats
load helper

# The new build, in another directory, gains a comment, drops a call of slow and calls g more often.
setup() {
	cd "$BATS_TEST_TMPDIR" || return
	mkdir old
	printf '%s\n' 'start();' 'slow();' 'g();' 'end();' '' '' '' 'far();' >old/a.c
	printf '%s\n' '/* new */' 'start();' 'g();' 'end();' 'added();' '' '' '' 'far();' >a.c
	diff -u old/a.c a.c >change.patch || true
	printf '%s\n' 'events: Ir' fl=/ci/1/a.c fn=main '1 11' '2 3' cfn=slow 'calls=1 1' '2 500' '3 22' \
		cfn=g 'calls=2 1' '3 40' '4 33' '8 44' fl=/ci/1/b.c fn=g '1 40' fl=/ci/1/a.c fn=slow '0 500' \
		>before
	printf '%s\n' 'events: Ir' fl=/ci/2/a.c fn=main '2 11' '3 22' cfn=g 'calls=5 1' '3 100' '4 33' \
		'5 7' '9 44' fl=/ci/2/b.c fn=g '1 100' >after
	sed -i 's|^cfn=g|cfi=/ci/1/b.c\n&|' before
	sed -i 's|^cfn=g|cfi=/ci/2/b.c\n&|' after
}

# changes FILTER ARGUMENT...
changes() {
	cg-annotate --json --before before "${@:2}" after | jq -r "$1" | paste -sd ' '
}

@test "each line and call has its change, and a removed line its old text" {
	same "$(cg-annotate --before before --patch change.patch -C1 after | sed -n '/^-- a.c/,/^$/p')" \
		'-- a.c: -496 Ir (-75.96%)
   recorded as /ci/2/a.c
 Ir  change  line
       -500          (no line)
 11             2    start();
         -3     2  - slow();
       -500          => slow (1x, gone)
 22             3    g();
100     +60          => g (5x, was 2x)
 33             4    end();
  7      +7     5  + added();
                6'
}

@test "without a patch, lines that only moved have no change" {
	printf '%s\n' 'events: Ir' fl=a.c fn=f '1 11' '2 22' '3 33' '4 9' '5 44' '6 55' '7 66' >before
	printf '%s\n' 'events: Ir' fl=a.c fn=f '1 11' '2 22' '3 33' '4 44' '5 55' '6 66' >after
	same "$(changes '.hottest[] | .side, .line, .change.Ir')" 'before 4 -9'
	has "$(cg-annotate --before before after)" '4  - (ran only before)'
}

@test "functions and the hottest lines are ranked by the size of their change" {
	same "$(changes '.total.Ir, .before.Ir, .change.Ir')" '217 653 -436'
	same "$(changes '.functions[] | "\(.function)=\(.change.Ir)"' -t100)" 'slow=-500 g=60 main=4'
	same "$(changes '.functions[] | "\(.function)=\(.change.Ir)"' -t100 -i)" 'slow=-500 main=-436 g=60'
	same "$(changes '.hottest[].change.Ir' --patch change.patch)" '60 7 -3'
	same "$(changes '.change.Ir, .functions[].function' --function slow)" '-500 slow'
	cg-annotate --json --before before --patch change.patch after | no_bare_numbers
}

@test "a profile against itself has nothing to show" {
	same "$(cg-annotate --json --before after after | jq -c '[.hottest, .functions, .files]')" '[[],[],[]]'
}

@test "against a baseline, functions are compared and lines are not" {
	cg-normalize --baseline before >baseline
	run -0 --separate-stderr cg-annotate --json --before baseline after
	same "$(jq -c '[.change.Ir, .functions[0].function, .hottest, .files]' <<<"$output")" '["-436","slow",[],[]]'
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" 'only functions are compared'
}

@test "a file that the patch deletes is listed from the patch" {
	printf '%s\n' fl=/ci/1/dead.c fn=dead '1 900' >>before
	printf '%s\n' '--- a/dead.c' '+++ /dev/null' '@@ -1 +0,0 @@' '-wasted();' >>change.patch
	has "$(cg-annotate --before before --patch - after <change.patch)" '-900     1  - wasted();'
}

@test "the changes of a real pair's lines sum to that of the total" {
	local pair=$FIXTURES/pairs/c
	cg-annotate --json -t100 --before "$pair/before.out" "$pair/after.out" >report
	same "$(jq '[.files[] | if .status == "unnamed" then . else .lines[] end | .change.Ir // 0 |
		tonumber] | add' report)" 41541
	same "$(jq -r '.files[] | select(.file | endswith("app.c")).lines[] | .line as $line | .calls[]? |
		select(.count_before == "0") | "\($line) \(.callee.function)"' report)" '29 hash'
}

@test "options that do not go together, and a bad patch, are refused" {
	fails_with '--patch needs --before' cg-annotate --patch change.patch after
	fails_with '--asm cannot go with --before' cg-annotate --before before --asm after
	fails_with '--tree cannot go with --before' cg-annotate --before before --tree after
	fails_with 'standard input' cg-annotate --before before --patch - <change.patch
	head -5 change.patch >cut.patch
	fails_with cut.patch: cg-annotate --before before --patch cut.patch after
}
