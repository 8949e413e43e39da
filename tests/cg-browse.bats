#!/usr/bin/env bats
# Drives cg-browse in tmux, by keys and screens.

load helper

PATIENCE=${PATIENCE:-30} # seconds

term() {
	tmux -u -S "$BATS_TEST_TMPDIR/socket" "$@"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$FIXTURES"/examples/*.[ch] .
	cp "$FIXTURES"/pairs/c/{before,after}.out .
}

teardown() {
	term kill-server 2>/dev/null || true
}

# start COMMAND [COLUMNS]: in a shell that then prints the status and the terminal's modes.
start() {
	cat >script <<-EOF
		export LC_ALL=C.UTF-8
		trap : INT
		stty -g >modes
		$1
		status=\$?
		[ "\$(stty -g)" = "\$(cat modes)" ] && echo "restored, status \$status"
		exec cat
	EOF
	term -f /dev/null new-session -d -x "${2:-80}" -y 24 'bash script'
}

# sees PATTERN...: waits until each matches a line of the screen, which it leaves in $screen.
sees() {
	local pattern missing deadline=$((SECONDS + PATIENCE))
	while ((SECONDS < deadline)); do
		screen=$(term capture-pane -p) missing=''
		for pattern; do grep -qE -- "$pattern" <<<"$screen" || missing=$pattern; done
		[ -n "$missing" ] || return 0
		sleep 0.02
	done
	printf 'expected to see: %s\n%s\n' "$missing" "$screen" >&2
	return 1
}

press() {
	term send-keys "$@"
}

# The row in reverse video, other than the title.
cursor_row() {
	term capture-pane -pe -S 2 -E 21 | grep -m1 $'\e\\[\\([0-9]*;\\)*7m' | sed 's/\x1b\[[0-9;]*m//g'
}

# is_on PATTERN
is_on() {
	local deadline=$((SECONDS + PATIENCE))
	while ((SECONDS < deadline)); do
		[[ $(cursor_row) =~ $1 ]] && return
		sleep 0.02
	done
	printf 'expected the cursor on: %s\nbut it is on: %s\n' "$1" "$(cursor_row)" >&2
	return 1
}

# From the list of functions. One of the dynamic loader's matches first.
go_to_lookup() {
	sees 'q quit'
	press / lookup Enter
	is_on do_lookup_x
	press j
	is_on ' lookup( |$)'
}

left_cleanly() {
	sees "^restored, status $1\$"
	same "$(term display -p '#{alternate_on} #{cursor_flag} #{keypad_cursor_flag}')" '0 1 0'
}

@test "it opens on the functions, with the figures of cg-totals" {
	start 'cg-browse after.out'
	sees 'Functions by self cost .* Ir 1,293,362' 'Enter open .* q quit'
	same "$(sed -n 3,12p <<<"$screen" | tr -d , | awk '{ print $1, $3, $5 }')" \
		"$(cg-totals --fold --inclusive --top 10 --json after.out |
			jq -r '.rows[] | "\(.self.Ir) \(.inclusive.Ir) \(.calls)"')"
	has "$screen" '292,319   22.60    534,024   41.29'
	has "$(sed -n 3p <<<"$screen")" ━━━━━━
	press q
	left_cleanly 0
}

@test "it moves, sorts and groups" {
	start 'cg-browse after.out'
	sees 'q quit'
	press j j k
	is_on ' hash( |$)'
	press NPage PPage
	is_on ' hash( |$)'
	press G g
	is_on vfprintf
	press o
	sees 'by inclusive cost'
	is_on '1,293,362 +100.00'
	press o o
	sees 'Functions by name'
	press b
	sees 'Files by self cost' "^ *$(cg-totals --sum --file app.c --by file after.out | sed -E 's/(...)$/,\1/') .*app.c"
	press b
	sees 'Objects by self cost'
	press j Enter
	sees 'Functions in app by'
	is_on ' hash( |$)'
	lacks "$screen" vfprintf
}

@test "/ filters as it is typed, and Esc leaves the cursor on the same function" {
	start 'cg-browse after.out'
	sees 'q quit'
	press / is_
	sees '^/is_ ' is_even is_odd
	lacks "$screen" vfprintf
	press z
	sees 'Nothing matches'
	press BSpace o Enter
	is_on is_odd
	press Escape
	sees '^Enter open' ' hash'
	is_on is_odd
}

@test "Enter goes on through calls, and Backspace returns to the same place" {
	start 'cg-browse after.out'
	go_to_lookup
	first=$(term capture-pane -p)
	press Enter
	sees 'Calls of lookup' '162,249 +12.54 +1 .*from main +app.c:34' '138,240 +10.69 +2,000 .*to hash'
	press j j Enter
	sees 'Calls of hash' 'from load' 'from lookup'
	press BSpace
	is_on 'to hash'
	press BSpace
	sees 'Functions by'
	is_on ' lookup( |$)'
	same "$(term capture-pane -p)" "$first"
}

@test "source opens at the hottest line, steps to the next, and follows a call" {
	start 'cg-browse before.out'
	sees 'q quit'
	press / lookup Enter j j
	is_on ' lookup( |$)'
	press s
	is_on '8,000 .* 27 +t\+=rec_id'
	press n
	is_on '4,004 .* 24 +for'
	press N
	is_on ' 27 '
	press o
	is_on '85,900 .*=> hash +1,000x'
	press Enter
	sees 'Source of hash'
	press c
	sees 'Calls of hash'
	press / lookup Enter s
	sees 'Source of lookup'
	is_on ' 25 '
}

@test "assembly shows instructions and jumps, and follows a call" {
	cc -g -O1 -o app app.c other.c
	cg-record --instr --output app.out ./app >/dev/null
	start 'cg-browse app.out' 120
	sees 'q quit'
	press / rec_id Enter c k a
	sees 'Assembly of lookup' '=> hash'
	is_on '^ *1,000 '
	press / taken Enter Escape
	is_on ' j[a-z]+ .*taken 999 of 1,000|taken 0 of 1'
	sees '^n next hot'
	press o Enter
	sees 'Assembly of hash'
	press s
	sees 'Source of hash'
}

@test "what cannot be shown is a message, and the screen stays" {
	rm app.c
	start 'cg-browse after.out'
	go_to_lookup
	press a
	sees 'no addresses' 'Functions by'
	press w
	sees 'with --before'
	press s
	sees 'app.c \(missing\)' '-I DIR'
}

@test "the tree expands on demand, turns over, and marks estimates" {
	start 'cg-browse after.out'
	sees 'q quit'
	press t
	sees 'Tree, top-down' '162,249 .*\+ lookup|~[0-9,]+ .*vfprintf'
	press / lookup Enter Escape
	is_on '\+ lookup'
	press Enter j
	is_on '^ *138,240 .* hash'
	press r u
	sees 'Tree, bottom-up from hash' '138,240 .* lookup' '69,120 .* load'
	press BSpace g / vfprintf Enter
	is_on '^ *~[0-9,]+ .*vfprintf'
}

@test "flames are as wide as they cost, and zoom" {
	printf 'main;parse;lex 30\nmain;parse 10\nmain;run 40\n' | cg-import >stacks.out
	start 'LC_ALL=C cg-browse stacks.out'
	sees 'q quit'
	press f
	sees '^\|parse {34}\|run$|^\|run {36}\|parse$' '\|lex'
	press / parse Enter Escape
	sees '^40 +50.00% +parse' '^arrows'
	press Enter
	sees '^\|parse$' '^\|lex$'
	lacks "$screen" '|run'
	press Down
	sees '^30 +37.50% +lex'
	press BSpace
	sees '\|run' '^40 +50.00% +parse'
}

@test "with --before it opens on the causes, and every screen shows the change" {
	start 'cg-browse --before before.out after.out'
	sees 'Causes of \+3.32%' '1,251,821 -> 1,293,362' 'at app.c:29'
	is_on '\+52,340 .* lookup -> hash'
	press Enter
	is_on '\+3,000 +new +29 '
	press c
	sees '\+52,340 +\+60.93% +\+1,000 .*to hash'
	press F
	is_on '\+35,560 +\+20.70% .* hash'
	press t
	sees '\+57,340 .* lookup' '-15,780 .* load'
	press f
	sees '\+lookup' '-load'
}

@test "it changes the event, and chooses a thread" {
	for thread in 1 2; do
		printf 'thread: %s\nevents: Ir Dr\nfn=work%s\n1 %s0 %s\n' "$thread"{,,,}
	done >threads.out
	start 'cg-browse threads.out'
	sees ' Ir 30$'
	press e
	sees ' Dr 3$'
	is_on '^ *2 .* work2'
	press p
	sees '20 .* thread 2'
	press j Enter
	sees 'thread 1 +Ir 10$' work1
	lacks "$screen" work2
	press p Enter
	sees '  Ir 30$' work2
}

@test "a profile may come through a pipe, and a wider terminal shows more" {
	start 'gzip <after.out | cg-browse'
	go_to_lookup
	lacks "$screen" "  object"
	term resize-window -x 160 -y 40
	sees 'function +file +object' 'lookup +app.c +app$'
	press s
	sees 'Source of lookup' 'r\[i\]'
	for size in '1 1' '20 5'; do
		term resize-window -x "${size% *}" -y "${size#* }"
		press c t f Down Enter '?' F
	done
	term resize-window -x 80 -y 24
	press q
	left_cleanly 0
}

@test "names and sources reach the terminal as text, in any locale" {
	printf 'a\e[31mb \xc2\x9b \xc3\xa9\n' >odd.c
	printf 'events: Ir\nfl=odd.c\nfn=x\e]2;taken\a\xc3\xa9\n1 5\n' >odd.out
	start 'cg-browse odd.out; NO_COLOR=1 LC_ALL=C cg-browse odd.out' 120
	sees 'x\\x1b]2;taken\\x07é'
	press s
	sees 'a\\x1b\[31mb \\xc2\\x9b é'
	press f
	sees 'Flames.* from x\\x1b'
	press q
	sees 'taken\\x07\\xc3\\xa9' '======'
	run ! env LC_ALL=C grep -P '[\x80-\xff]|\e\[3[0-7]m' <(term capture-pane -pe)
	lacks "$(term display -p '#{pane_title}')" taken
}

@test "signals restore the terminal" {
	for signal in INT:130 TERM:143 QUIT:131; do
		# shellcheck disable=SC2016 # for the inner shell
		start 'ulimit -c 0; sh -c '\''echo $$ >pid; exec cg-browse after.out'\'
		sees 'q quit'
		kill "-${signal%:*}" "$(cat pid)"
		left_cleanly "${signal#*:}"
		term rename-session "old${signal#*:}" \; kill-session
		while term has-session 2>/dev/null; do sleep 0.02; done
	done
}

@test "it can be suspended and resumed" {
	start 'PS1=prompt: bash --norc -i'
	sees prompt:
	press 'cg-browse after.out' Enter
	sees 'q quit'
	press C-z
	sees Stopped
	same "$(term display -p '#{alternate_on} #{cursor_flag}')" '0 1'
	press fg Enter
	go_to_lookup
}

@test "errors leave the terminal as it was, and can be read" {
	head -n 1000 after.out >cut.out
	start 'cg-browse <cut.out; cg-browse -f nothing after.out; TERM=dumb cg-browse after.out'
	left_cleanly 2
	sees '^cg-browse: -:[0-9]+: truncated' '^cg-browse: usage: .*nothing' 'TERM=dumb'
}

@test "with no terminal it names the tools to use" {
	fails_with 'use cg-totals, cg-calls, cg-annotate' cg-browse after.out
}

@test "with --before, files pair across build directories, also without their sources" {
	rm app.c
	start 'cg-browse --before before.out after.out'
	sees Causes
	press F b
	is_on '\+23,670 .*job-202/proj/util.h'
	press j
	is_on '\+17,890 .*job-202/proj/app.c'
	press Enter
	sees '\+3,000 +new +29$'
}
