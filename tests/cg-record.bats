#!/usr/bin/env bats
# cg-record, with the real Valgrind. Most programs are static, since it starts those sooner.

load helper

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	cc -g -pthread -o dynamic "$FIXTURES/record/family.c"
	cc -g -pthread -static -o family "$FIXTURES/record/family.c"
	cg-record -o once.cg ./family none
	WORK=$(($(cg-totals --sum -f work once.cg) / 2))
	export WORK
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp "$BATS_FILE_TMPDIR"/{family,dynamic} .
	mkdir 'tmp %p'
	export TMPDIR="$PWD/tmp %p"
}

teardown() {
	same "$(ls -A "$TMPDIR")" ''
}

# works N ARGUMENT...: the recording holds N calls of work, to the instruction, and draws no warning.
works() {
	local calls=$1
	shift
	cg-record --force -o out.cg "$@"
	same "$(cg-totals --sum -f work out.cg 2>&1)" $((calls * WORK))
}

# refuses MESSAGE ARGUMENT...
refuses() {
	local message=$1
	shift
	fails_with "$message" cg-record -o refused.cg "$@"
	[ ! -e refused.cg ]
}

total_of() {
	cg-record -o - "$@" 2>/dev/null | cg-totals --sum
}

@test "a child or a thread counts once, however it was made" {
	works 4 ./family fork
	works 4 ./dynamic fork
	for mode in vfork clone thread daemon; do
		works 3 ./family "$mode"
	done
	works 3 ./family killed 15
}

@test "a spawned program counts once, and a failed spawn repeats nothing" {
	works 4 ./family spawn ./family none
	works 2 ./dynamic spawn ./absent
	works 4 ./family system './family none'
	works 4 ./family popen './family none'
}

@test "the work before each exec is kept, also when the exec fails" {
	works 7 ./family exec ./family exec ./family exec ./family fork
	same "$(cg-totals --by process out.cg | grep -c 'family exec')" 3
	works 3 ./family fexecve ./family none
	works 2 ./family exec absent
}

@test "a wrapper script counts with all that it runs, and the file passes a gate" {
	printf '#!/bin/sh\n./family none\nexec ./family none\n' >wrapper
	chmod +x wrapper
	works 4 ./wrapper
	run -0 cg-diff --limit 0 out.cg out.cg
	head -n "$(grep -nm1 '^totals:' out.cg | cut -d: -f1)" out.cg | head -c -20 >cut.cg
	fails_with truncated cg-totals cut.cg
}

@test "a fork or an exec that Callgrind cannot see is refused, and the advice works" {
	refuses "repeats its parent's counts" ./family raw-fork
	works 4 --valgrind-option --dump-before=syscall ./family raw-fork
	refuses 'lost its counts' ./family raw-exec ./family none
	works 3 --valgrind-option --dump-before=syscall ./family raw-exec ./family none
	strip family
	refuses 'keep its symbols' ./family fork
}

@test "the total owes nothing to the environment, rc files, the directory or the kind of output" {
	local command=(sh -c 'echo one >in; exec ./dynamic copy <in') plain
	# A shell writes out its parent's pid, whose number of digits can change between the runs.
	local steady=(--sum --event all --exclude-function _itoa_word --exclude-function _IO_default_xsputn)
	plain=$(cg-record -o - "${command[@]}" 2>/dev/null | cg-totals "${steady[@]}")
	mkdir -p 'a/much longer/name'
	cp dynamic 'a/much longer/name'
	cd 'a/much longer/name'
	echo --collect-atstart=no >.valgrindrc
	on_terminal 80 "trap '' HUP; env HOME='$PWD' VALGRIND_OPTS=--cache-sim=yes \
		LANG=C.UTF-8 EXTRA=1 cg-record -o out.cg sh -c '${command[2]}'"
	same "$(cg-totals "${steady[@]}" out.cg)" "$plain"
}

@test "--env sets a variable or passes it on, and a command is found on the caller's PATH" {
	mkdir bin
	ln -s "$(command -v env)" bin/show
	PATH=$PWD/bin:$PATH KEPT='a b' DROPPED=1 run -0 cg-record -o out.cg --env KEPT --env SET=x=y \
		--env UNSET show
	has "$output" $'\nKEPT=a b\nSET=x=y\n'
	has "$output" PYTHONDONTWRITEBYTECODE=1
	lacks "$output" DROPPED
	lacks "$output" UNSET
}

@test "the events are instructions alone, or more with fixed caches" {
	same "$(grep -E '^(events|positions):' "$BATS_FILE_TMPDIR/once.cg")" 'events: Ir'
	cg-record -o out.cg --cache --branch --instr ./family none
	has "$(<out.cg)" 'events: Ir Dr Dw I1mr D1mr D1mw ILmr DLmr DLmw Bc Bcm Bi Bim'
	has "$(<out.cg)" 'desc: LL cache: 8388608 B, 64 B, 16-way associative'
	has "$(<out.cg)" 'positions: instr line'
	has "$(<out.cg)" $'\njcnd='
}

@test "--collect counts only inside a function, and must count something" {
	same "$(total_of --collect work ./family fork)" $((4 * WORK))
	refuses "no function 'wrok' was called" --collect wrok ./family none
}

@test "--collect refuses a function whose work is in other threads" {
	refuses 'other threads' --collect main ./family thread
	refuses 'other threads' --collect main ./dynamic thread
	works 3 --collect work ./family thread
	works 2 --collect main ./dynamic none
}

@test "a program that Valgrind cannot run is named, even if a wrapper hides the failure" {
	chmod u+s family
	refuses 'setuid' ./dynamic spawn ./family none
	refuses 'setuid' sh -c './family none'
	# That variable stops the first dynamic program after the exec: cg-record, unless it is static.
	reason='left no whole profile'
	[[ $(readelf --program-headers "$BUILD/bin/cg-record") != *INTERP* ]] || reason='could not follow'
	refuses "$reason" env LD_TRACE_LOADED_OBJECTS=1 ./dynamic
}

@test "the user's own dumps and threads stay apart" {
	works 2 --valgrind-option --dump-after=work ./family none
	same "$(grep -c '^totals:' out.cg)" 3
	works 3 --valgrind-option --separate-threads=yes ./family thread
	same "$(cg-totals --sum -f work --thread 2 out.cg)" "$WORK"
	refuses 'cannot be counted exactly' --valgrind-option --separate-threads=yes ./family fork
}

@test "--repeat keeps the cheapest run and the spread, and gives each run the same input" {
	works 2 --repeat 3 ./family drift lines
	IFS='=.' read -r _ _ least _ most < <(grep '^desc: Spread: runs=3 ' out.cg)
	same "$least" "$(cg-totals --sum out.cg)"
	same $(((most - least) / WORK)) 2
	same "$(printf ab | cg-record -o pipe.cg --repeat 2 ./family copy)" abab
	printf cd >input
	same "$(cg-record -o file.cg --repeat 2 ./family copy <input)" cdcd
	mkfifo idle
	cg-record -o idle.cg --repeat 2 ./family none <>idle
}

@test "a wrong status gives the end of standard error, and the right one gives all of it" {
	refuses 'exited with status 3, not 0' ./family fail
	# shellcheck disable=SC2154 # bats sets it
	has "$stderr" 'line 99 | line 100'
	lacks "$stderr" 'line 50'
	run -0 --separate-stderr cg-record -o out.cg --status 3 ./family fail
	same "$stderr" "$(seq -f 'line %g' 100)"
	refuses 'command not found' absent
	refuses 'left no whole profile' --status 127 absent
}

@test "a crash or a killed child leaves no file, even if a wrapper hides it" {
	ulimit -c "$(ulimit -Hc)"
	refuses 'killed by signal 11' ./family crash
	refuses '(./family) crashed with signal 11' ./family spawn ./family crash
	refuses 'left no whole profile' ./family killed 9
	lacks "$(ls)" core
}

@test "a timeout ends the run" {
	refuses 'still running at the timeout of 0.2 s' --timeout 0.2 sleep 60
}

@test "an interrupt ends every process, daemons too, and leaves nothing" {
	cg-record -o out.cg ./family hang pid 3>&- &
	local tool=$! status=0
	until [ -s pid ]; do sleep 0.05; done
	kill -TERM "$tool"
	wait "$tool" || status=$?
	same "$status" 143
	[ ! -e "/proc/$(<pid)" ]
	same "$(ls -A)" $'dynamic\nfamily\npid\ntmp %p'
}

@test "the shell's own helpers and descriptors are left alone" {
	bash -c 'exec cg-record -o >(sleep 0.5; cg-totals --sum >total) cat <(echo input)' >output
	same "$(<output)" input
	for _ in {1..100}; do [ -s total ] || sleep 0.1; done
	[ "$(<total)" -gt 0 ]
}

@test "the output is callgrind.out.PID, and a file is replaced only under --force" {
	run -0 cg-record ./family none
	same "$output" "cg-record: note: wrote $(echo callgrind.out.[0-9]*)"
	echo precious >out.cg
	fails_with '--force replaces it' cg-record -o out.cg touch ran
	fails_with 'No such file' cg-record -o absent/out.cg touch ran
	fails_with 'status 3' cg-record --force -o out.cg ./family fail
	same "$(<out.cg)" precious
	[ ! -e ran ]
}

@test "mistakes are refused before anything runs" {
	fails_with 'apt-get install valgrind' env PATH="$BUILD/bin" cg-record ./family none
	refuses 'could hide a part of the run' --valgrind-option --trace-children=no true
	refuses 'takes one option' --valgrind-option yes true
	refuses '--timeout takes seconds' --timeout 1m true
	refuses '--repeat takes' --repeat 0 true
	refuses '--env takes' --env =x true
	run -2 --separate-stderr cg-record --json --status 256 true
	same "$(jq -r .error.kind <<<"$stderr")" usage
}
