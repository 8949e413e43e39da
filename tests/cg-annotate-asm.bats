#!/usr/bin/env bats
load helper
load views

# build OUTPUT OPTION...
build() {
	cc -O1 -gdwarf-4 -o "$@"
}

# record PROFILE [OPTION...] PROGRAM
record() {
	valgrind -q --tool=callgrind --dump-instr=yes --collect-jumps=yes --callgrind-out-file="$1" "${@:2}"
}

setup_file() {
	[ "$(uname -m)" = x86_64 ] || skip 'the tests know the mnemonics of x86-64'
	cd "$BATS_FILE_TMPDIR" || return
	cat >work.c <<-'END'
		#ifndef STEP
		#define STEP 3
		#endif
		volatile int sum;
		__attribute__((noinline)) void leaf(void) { sum += STEP; }
		void work(int n) {
			for (int i = 0; i < n; i++)
				if (i % 4 == 0) leaf();
		}
	END
	echo 'void work(int); int main(void) { work(1000); return 0; }' >main.c
	build pie -fPIE -pie main.c work.c
	record pie.out ./pie
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	cp -p "$BATS_FILE_TMPDIR"/{main.c,work.c,pie} .
	sed "s|$BATS_FILE_TMPDIR|$PWD|" "$BATS_FILE_TMPDIR/pie.out" >pie.out
}

# instructions FILTER ARGUMENT...: what the jq filter makes of each instruction of work.
instructions() {
	cg-annotate --json --asm --function work "${@:2}" | jq -r ".functions[0].instructions[] | $1" |
		paste -sd ' '
}

# Each line of the listing is one of objdump's own, and the figures are those of the loop.
lists_work() {
	local binary=$1
	shift
	cg-annotate --json --asm --function work "$@" >report
	jq -r '.functions[0].instructions[] | "\(.address) \(.text)"' report |
		while read -r address text; do printf '%x:\t%s\n' "$address" "$text"; done >ours
	objdump -dw --no-show-raw-insn "$binary" | sed 's/^ *//; s/ *$//' >theirs
	(($(wc -l <ours) > 10))
	same "$(grep -vxFf theirs ours)" ''
	same "$(jq '.functions[0] | ([.instructions[].self.Ir // 0 | tonumber] | add) == (.self.Ir | tonumber)' report)" true
	same "$(jq -r '.functions[0].instructions[] | select(.text | startswith("call")) | .line, (.calls[] |
		select(.callee.function == "leaf") | .count)' report | paste -sd ' ')" '8 250'
}

@test "a position-independent executable is listed under its source lines" {
	lists_work pie pie.out
	no_bare_numbers <report
	run -0 env COLUMNS=80 cg-annotate --aligned --asm --function work pie.out
	has "$output" 'work.c:8  if (i % 4 == 0) leaf();'
	has "$output" '=> leaf (250x)'
	has "$output" '(taken 750 of 1,000)'
	has "$output" '(taken 0 of 1)'
	(($(widest <<<"$output") <= 80))
}

@test "so are a fixed executable, a static one and a shared library" {
	build fixed -fno-PIE -no-pie main.c work.c
	record fixed.out ./fixed
	lists_work fixed fixed.out
	build static -static main.c work.c
	record static.out ./static
	lists_work static static.out
	cg-annotate --asm -t100 static.out >/dev/null
	build libwork.so -shared -fPIC work.c
	build user main.c -L. -lwork -Wl,-rpath,"$PWD"
	record shared.out ./user
	lists_work libwork.so shared.out
	mkdir moved
	mv libwork.so user moved
	cg-annotate --asm -t100 --binary moved/libwork.so --binary moved/user shared.out >/dev/null
}

@test "the loader and the C library fit their own profile" {
	same "$(cg-annotate --json --asm -t100 pie.out | jq '[.functions[] | select(.object != "???") |
		([.instructions[].self.Ir // 0 | tonumber] | add) == (.self.Ir | tonumber)] | [length > 50, all]' -c)" \
		'[true,true]'
	# The loader ends its lazy binding with a jump that Callgrind takes for a return.
	same "$(cg-annotate --json --asm -t100 pie.out | jq -c '[.functions[].instructions[] |
		select(.self and (.text | test("^jmp +[*]"))) | .taken == .self.Ir] | [length > 0, all]')" \
		'[true,true]'
}

@test "counting that starts in mid-call, and a skipped function, still fit" {
	cat >late.c <<-'END'
		#include <valgrind/callgrind.h>
		void work(int);
		__attribute__((noinline)) void on(void) { CALLGRIND_START_INSTRUMENTATION; }
		int main(void) { on(); work(1000); return 0; }
	END
	build late late.c work.c
	record late.out --instr-atstart=no --fn-skip=work ./late
	has "$(cg-annotate --asm -t100 late.out)" '=> leaf (250x)'
}

@test "a branch counts the contexts that never take it" {
	echo 'void work(int); __attribute__((noinline)) void none(void) { work(0); }
		int main(void) { none(); work(1); work(1); return 0; }' >main.c
	build two main.c work.c
	record two.out --separate-callers=1 ./two
	has "$(instructions 'select(.taken) | "\(.taken)/\(.executed)"' two.out)" '1/3 '
}

@test "a binary that has moved is named with --binary" {
	mv pie elsewhere
	fails_with 'name it with --binary' cg-annotate --asm pie.out
	lists_work elsewhere --binary elsewhere pie.out
	cg-annotate --asm -t100 --binary elsewhere pie.out >/dev/null
	strip elsewhere
	same "$(instructions 'select(.calls) | .self.Ir' --binary elsewhere pie.out)" 250
	fails_with '--binary needs --asm' cg-annotate --binary elsewhere pie.out
}

@test "another build is an error, and nothing is listed" {
	for options in -O0 -O2 '-O1 -no-pie' '-O1 -Dwork=task' '-O1 -falign-functions=64'; do
		# shellcheck disable=SC2086 # they are several words
		build other $options main.c work.c
		fails_with 'does not fit the profile' cg-annotate --asm --function work --binary other pie.out
		same "$output" ''
	done
}

@test "a build that differs only in a constant is caught by its date" {
	build pie -fPIE -pie -DSTEP=4 main.c work.c
	touch -d tomorrow pie
	fails_with 'was written after the profile' cg-annotate --asm --function leaf pie.out
}

@test "a profile without addresses says how to record them" {
	fails_with '--dump-instr=yes' cg-annotate --asm "$REAL"
}

# spy: puts an objdump on PATH that logs its arguments and one variable.
spy() {
	mkdir bin
	# shellcheck disable=SC2016 # the script expands them
	printf '#!/bin/sh\necho "[$DEBUGINFOD_URLS] $*" >>"%s/log"\nexec %s "$@"\n' "$PWD" \
		"$(command -v objdump)" >bin/objdump
	chmod +x bin/objdump
	PATH=$PWD/bin:$PATH
}

@test "objdump gets only the range shown, a real path, and no symbol server" {
	spy
	# shellcheck disable=SC2016 # it is a file's name
	for name in '-M intel' '@options' '$(touch ran)'; do
		cp -p -- pie "$name"
		sed "s|) $PWD/pie\$|) $name|" pie.out >odd.out
		DEBUGINFOD_URLS=file:///nowhere cg-annotate --asm --function work odd.out >/dev/null
		has "$(tail -1 log)" " $PWD/$name"
	done
	same "$(wc -l <log)" 3
	[ ! -e ran ]
	[[ $(head -1 log) =~ ^\[\].*start-address=(0x[0-9a-f]+).*stop-address=(0x[0-9a-f]+) ]]
	((BASH_REMATCH[2] - BASH_REMATCH[1] < 100))
}

@test "objdump is given nothing but an ELF program or library" {
	spy
	mkfifo pipe
	cc -c work.c
	ar rc lib.a work.o
	for object in pipe /dev/null . work.c work.o lib.a; do
		printf '%s\n' 'positions: instr' 'events: Ir' "ob=$object" fn=f '0x10 1' >in
		fails_with 'not an ELF executable' timeout 10 cg-annotate --asm in
	done
	[ ! -e log ]
}

@test "wild addresses take few runs of objdump, and are refused" {
	spy
	printf '%s\n' 'positions: instr' 'events: Ir' ob=pie fn=f '0xffffffffffffffff 1' >in
	seq -f '%.0f 1' 1000000 1000000 500000000 >>in
	fails_with 'does not fit' cg-annotate --asm in
	(($(wc -l <log) <= 32))
}

@test "a missing or failing objdump is explained" {
	local tool
	tool=$(command -v cg-annotate)
	mkdir bin
	ln -s "$(command -v env)" bin
	fails_with 'install the package binutils' env PATH="$PWD/bin" "$tool" --asm pie.out
	printf '#!/bin/sh\necho no such machine >&2\nexit 1\n' >bin/objdump
	chmod +x bin/objdump
	fails_with 'objdump failed: no such machine' env PATH="$PWD/bin" "$tool" --asm pie.out
}
