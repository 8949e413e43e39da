#!/usr/bin/env bats
# cg-gate --against, and the recipes in its page.
# shellcheck disable=SC2154 # bats and gate set variables

load helper
load gate

# The name, size, time and contents of every file, those of .git included.
fingerprint() {
	find . -printf '%p %s %T@\n' | sort
	find . -type f -exec cksum {} + | sort
}

# The example under a heading of the page.
recipe() {
	sed -n "/^\.Ss $1/,/^\.Ed/p" "$ROOT/man/cg-gate.1" | sed '1,/^\.Bd/d; $d; s/\\(aq/'\''/g'
}

@test "the same code costs the same on both sides, though it holds its directory's name" {
	# shellcheck disable=SC2016
	sed -i 's|-o bench bench.c|-o bench $(CURDIR)/bench.c|' Makefile
	sed -i 's/^\tif (argc > 1/\tfor (const char *c = __FILE__; *c; c++)\n\t\tstep();\n&/' bench.c
	commit
	gate 0 --against HEAD --keep ../kept
	same "$(jq -c '[.benchmarks[].total.Ir.delta]' <<<"$output")" '["0","0"]'
	has "$(<../kept/before/parse.cg)" " $PWD/bench.c"
	run -0 cg-diff --each --limit 0 ../kept/before ../kept/after
}

@test "uncommitted and untracked work counts, stale products do not, and nothing is touched" {
	git rm -q .gitignore
	commit
	git config core.splitIndex true
	git config diff.noprefix true
	make -s bench
	echo '#define STEPS 110' >steps.h
	sed -i '1s/.*/#include "steps.h"/; 14s/100/STEPS/' bench.c
	touch -d '1 hour ago' bench.c steps.h
	touch -d '1 minute ago' bench
	local before
	before=$(fingerprint)
	gate 1 --against main
	same "$rows" 'parse:fail print:pass'
	same "$(jq -c '.benchmarks[0].causes[0].sites[0] | [.line, .edited]' <<<"$output")" '["14",true]'
	run -1 --separate-stderr cg-gate check --against main --annotations parse
	has "$output" '::error file=bench.c,line=14,title=parse'
	same "$(fingerprint)" "$before"
}

@test "a build that fails on either side is an error that names the side" {
	echo '#error no good' >>bench.c
	fails_with 'the build of the work tree' cg-gate check --against main
	commit
	git checkout -q HEAD^ bench.c
	fails_with 'the build of main' cg-gate check --against main
	has "$stderr" 'no good'
}

@test "a renamed benchmark is still compared, and only a new one may fail on the revision" {
	parse_steps 110
	sed -i 's/"print"/"show"/' bench.c
	sed -i 's/\[parse\]/[read]/; s/print/show/' cg-gate.ini
	gate 1 --against main
	same "$rows" 'read:fail show:added'
	has "$stderr" '[print] was in the suite at main'
	gate 2 --against main show
	sed -i 's/\[show\]/[print]/' cg-gate.ini
	gate 2 --against main
	same "$rows" 'print:error read:fail'
	has "$stderr" 'print (main)'
	has "$stderr" 'exited with status 3'
}

@test "one program cannot stand in for both builds" {
	make -s bench
	printf '[parse]\nrun = %s/bench parse\n' "$PWD" >cg-gate.ini
	gate 2 --against main
	has "$stderr" 'name it by a relative path'
	printf 'build = make bench && cp -f bench %s\n[parse]\nrun = %s parse\n' "$BATS_TEST_TMPDIR/bench"{,} >cg-gate.ini
	gate 2 --against main --jobs 1
	has "$stderr" 'both builds write'
}

@test "the sides share no file that the revision has, however it is named" {
	mkdir -p .venv/{bin,lib/python3/site-packages}
	printf '%s\n' /data /.venv >>.gitignore
	echo "$PWD" >.venv/lib/python3/site-packages/project.pth
	ln -s "$(type -P true)" .venv/bin/python
	ln -s "$PWD" ../link
	touch data
	echo "./bench print --input=$PWD/bench.c" >wrapper
	commit
	printf '%s\n' 'build = make bench' '[argument]' "run = ./bench print $PWD/bench.c" \
		'[child]' 'run = sh wrapper' '[editable]' "run = $PWD/.venv/bin/python" \
		'[ignored]' "run = ./bench print $PWD/data \$PWD/bench.c" \
		'[input]' "run = ./bench print <${PWD%/*}/link/bench.c" \
		'[variable]' 'run = ./bench print' 'env = LUA_PATH' >cg-gate.ini
	LUA_PATH="/usr/?.lua;$PWD/?.lua" gate 2 --against main
	same "$rows" 'argument:error child:error editable:error ignored:pass input:error variable:error'
	same "$(grep -c 'both sides would' <<<"$stderr")" 5
}

@test "a suite in a subdirectory sees the change in a submodule" {
	git init -q ../outer
	cd ../outer
	git -c protocol.file.allow=always submodule -q add ../project lib
	mkdir perf
	printf 'build = make -C ../lib\n[parse]\nrun = ../lib/bench parse\n' >perf/cg-gate.ini
	commit
	parse_steps 110 lib/bench.c
	git -C lib commit -qam 'More steps'
	cd perf
	run -1 cg-gate check --against HEAD
	has "$output" 'bench.c:14 (edited'
	run -1 cg-gate check --against HEAD --annotations
	has "$output" '::error file=lib/bench.c,line=14,'
	git -C ../lib checkout -q HEAD^
	cg-gate record
	commit
	git -C ../lib checkout -q -
	run -1 cg-gate check --annotations
	has "$output" '::error file=lib/bench.c,line=14,'
}

@test "a shallow clone is told a fetch that brings the revision" {
	git branch old
	git commit -qm Empty --allow-empty
	echo 'build = exit 7' >../cg-gate.ini
	printf '[a]\nrun = true\n' >>../cg-gate.ini
	for revision in origin/old old HEAD~1 origin/old^0 "$(git rev-parse old)" "$(git rev-parse --short old)"; do
		rm -rf ../shallow
		git clone -q --depth=1 "file://$BATS_TEST_TMPDIR/project" ../shallow
		cp ../cg-gate.ini ../shallow
		fails_with 'run there: git fetch' cg-gate check -s ../shallow/cg-gate.ini --against "$revision"
		(cd ../shallow && eval "${stderr##*there: }")
		fails_with 'status 7' cg-gate check -s ../shallow/cg-gate.ini --against "$revision"
	done
	fails_with "'absent' is no revision" cg-gate check --against absent
	GIT_CEILING_DIRECTORIES=${BATS_TEST_TMPDIR%/*} \
		fails_with 'needs a git work tree' cg-gate check -s ../cg-gate.ini --against main
}

@test "an interrupt lets make delete its half-written target, and leaves nothing behind" {
	# shellcheck disable=SC2016
	printf 'bench:\n\techo $$$$ >bench; exec sleep 60\n' >Makefile
	cg-gate record 3>&- &
	local tool=$! status=0 builder
	until [ -s bench ]; do sleep 0.05; done
	builder=$(<bench)
	kill -TERM "$tool"
	wait "$tool" || status=$?
	same "$status" 143
	[ ! -e "/proc/$builder" ]
	[ ! -e bench ]
}

@test "the page's history chart marks the commit with the largest step" {
	local guilty
	for steps in 100 101 150 152; do
		parse_steps "$steps"
		cg-gate record parse
		commit
		[ "$steps" != 150 ] || guilty=$(git rev-parse --short HEAD)
	done
	run -0 sh -ec "$(recipe History)"
	same "$(grep -c history/ <<<"$output")" 4
	has "$(grep largest <<<"$output" | grep -v '^#')" "history/$guilty"
}

@test "the page's bisection finds the guilty commit, past one that does not build" {
	git tag v1.0
	echo '#error' >>bench.c
	commit Broken
	git checkout -q v1.0 bench.c
	commit Mended
	parse_steps 110
	commit Guilty
	git commit -qm Innocent --allow-empty
	run -0 sh -ec "$(recipe 'Finding the guilty')"
	has "$output" "$(git rev-parse HEAD^) is the first bad commit"
}

# Installing is tested elsewhere, so here make only checks that it knows the goals.
run_job() {
	mkdir tools
	ln -s "$ROOT" tools/cg
	run -1 bash -ec "sudo() { \"\$@\"; }; make() { command make -n \"\$@\" BUILD='$BUILD' >/dev/null; }; $1"
}

@test "the commands of the page's GitHub job fail a slower pull request" {
	git checkout -qb change
	parse_steps 110
	commit
	git checkout -qb merge main
	git merge -q --no-ff -m Merge change
	git clone -q --depth="$(recipe GitHub | sed -n 's/.*fetch-depth: //p')" "file://$PWD" ../runner
	cd ../runner
	export GITHUB_STEP_SUMMARY=$BATS_TEST_TMPDIR/summary
	run_job "$(recipe GitHub | sed -z 's/>-\n *//; s/\n *>>/ >>/' | sed -n 's/^ *- run: //p')"
	has "$output" '::error file=bench.c,line=14'
	has "$(<"$GITHUB_STEP_SUMMARY")" FAIL
	lacks "$(<"$GITHUB_STEP_SUMMARY")" ::error
}

@test "the commands of the page's GitLab job fail a slower merge request" {
	BASE=$(git rev-parse HEAD)
	export BASE
	parse_steps 110
	commit
	git clone -q --depth=1 "file://$PWD" ../runner
	cd ../runner
	run_job "$(recipe GitLab | sed -n '/script:/,/artifacts:/s/^ *- //p')"
	has "$output" FAIL
	[ -s profiles/before/parse.cg ]
}

@test "the demo shows the gate naming the edited line" {
	run -0 "$ROOT/tests/demo" "$BUILD/bin"
	has "${output#*cg-gate check}" 'i < strlen(line)'
}
