#!/usr/bin/env bats
# cg-gate's suite file, and its baselines.
# shellcheck disable=SC2154,SC2016 # bats and gate set variables, and suites hold $ for sh

load helper
load gate

# mistake LINE MESSAGE SUITE: the suite is refused at that line, and its build does not run.
mistake() {
	printf 'build = touch built\n%b\n' "$3" >cg-gate.ini
	fails_with "cg-gate.ini:$1: " cg-gate record
	has "$stderr" "$2"
	[ ! -e built ]
}

@test "a mistake in the suite is told with its line, before anything runs" {
	mistake 4 "'limt' is not a key" '[a]\nrun = true\nlimt = 2%'
	mistake 4 "'two'" '[a]\nrun = true\nlimit = 1% two'
	mistake 2 '--repeat takes' 'repeat = 0\n[a]\nrun = true\nrepeat = 1'
	mistake 3 'yes or no' '[a]\ncache = maybe'
	mistake 3 'expected [NAME] or KEY = VALUE' '[a]\n  ./bench'
	mistake 2 'expected [NAME]' '[a\nrun = true'
	mistake 2 'only a comment can follow' '[a] run = true'
	mistake 2 '[a] needs a line run' '[a]\n[b]\nrun = true'
	mistake 4 'already a benchmark [a]' '[a]\nrun = true\n[a]\nrun = true'
	mistake 4 'run is given twice' '[a]\nrun = true\nrun = false'
	mistake 3 'for the whole suite' '[a]\nbuild = make'
	mistake 2 "no '/'" '[../a]\nrun = true'
	mistake 2 '1 to 48 bytes' "[$(printf 'x%.0s' {1..60})]\nrun = true"
	mistake 2 'cache = yes' '[a]\nrun = true\nlimit = D1mr=1%'
	mistake 3 'not a whole command' '[a]\nrun = echo "a'
	mistake 3 'in the rule' '[a]\nrename-function = s/(/x/'
	for operator in '|' '&&' ';' '&'; do
		mistake 3 'would not be counted' "[a]\nrun = true $operator ./bench"
	done
	echo '; nothing' >cg-gate.ini
	fails_with 'there is no benchmark' cg-gate check
	fails_with 'absent.ini: io: No such file' cg-gate check --suite absent.ini
}

@test "mistakes on the command line are refused" {
	fails_with 'has no benchmark [prase]' cg-gate check prase
	fails_with 'record or check' cg-gate parse
	fails_with 'are for check' cg-gate record --against main
	fails_with 'apt-get install valgrind' env PATH="$BUILD/bin" cg-gate check
}

@test "run is split, expanded and redirected as by sh, however long, in a file as Windows saves it" {
	local long
	long=$(printf 'x%.0s' {1..300})
	echo input >in
	printf '\xef\xbb\xbf' >cg-gate.ini
	printf '%s\r\n' 'build = echo 1 >log ; echo 2 >>log' 'env = A=a ; a comment' '[ a b ] ; another' \
		"	env = B=$long # a third" \
		"	run = C=c sh -c 'read x ; echo \$x \$A \$B \$C \"\$@\" >&2' - 'p | q' \$A *.c $long <in >>log 2>&1" >>cg-gate.ini
	cg-gate record
	same "$(<log)" $'1\n2\n'"input a $long c p | q a bench.c $long"
	[ -s 'baselines/a b.cg' ]
}

@test "the gate counts what cg-record counts, and not the shell that splits the line" {
	cg-gate record --keep kept parse
	same "$(cg-totals --sum -f step baselines/parse.cg)" "$(cg-record -o - ./bench parse | cg-totals --sum -f step)"
	same "$(grep '^cmd:' kept/after/parse.cg)" 'cmd: ./bench parse'
	fails_with '--force replaces it' cg-gate check --keep kept parse
	cg-gate check --keep kept --force parse
}

@test "a regression fails at its edited line, until it is recorded" {
	run -0 cg-gate record --json
	no_bare_numbers <<<"$output"
	commit
	parse_steps 110
	commit
	gate 1
	same "$rows" 'parse:fail print:pass'
	no_bare_numbers <<<"$output"
	same "$(jq -c '.benchmarks[0].causes[0].sites[0] | [.line, .edited]' <<<"$output")" '["14",true]'
	cg-gate record parse
	same "$(git status --short)" ' M baselines/parse.cg'
	gate 0 parse
	parse_steps 80
	run -0 cg-gate check parse
	has "$output" 'cg-gate record'
}

@test "baselines are the same bytes in another checkout, and five passes take ten lines" {
	printf '[%s]\nrun = ./bench print\n' c d e >>cg-gate.ini
	cg-gate record
	commit
	git clone -q . '../a much longer name'
	cd '../a much longer name'
	cg-gate record parse
	same "$(git status --short)" ''
	for format in --aligned --markdown; do
		run -0 cg-gate check "$format"
		[ "$(wc -l <<<"$output")" -le 10 ]
	done
}

@test "a missing, stray, cut or outdated baseline is an error, and hides no other benchmark" {
	cg-gate record
	commit
	sed -i 's/\[print\]/[show]/' cg-gate.ini
	gate 2
	same "$rows" 'parse:pass print:error show:error'
	git checkout -q .
	sed -i 's/bench parse/bench print/' cg-gate.ini
	gate 2 parse
	has "$stderr" 'the baseline is of another command'
	git checkout -q .
	echo 'collect = print' >>cg-gate.ini
	gate 2 print
	git checkout -q .
	sed -i '$d' baselines/print.cg
	gate 2 print
	has "$stderr" truncated
}

@test "a benchmark that fails keeps its baseline, and a failed build measures nothing" {
	cg-gate record
	commit
	sed -i 's/"print"/"other"/' bench.c
	gate 2
	same "$rows" 'parse:pass print:error'
	fails_with 'print: io: the command exited with status 3' cg-gate record
	git diff --quiet baselines/print.cg
	echo '#error no good' >>bench.c
	fails_with 'no good' cg-gate check
	same "$output" ''
	sed -i '1s/$/; true/' cg-gate.ini
	fails_with 'no good' cg-gate check
}

@test "record replaces no file but a baseline" {
	mkdir baselines
	echo precious >baselines/parse.cg
	fails_with '--force replaces it' cg-gate record
	same "$(<baselines/parse.cg)" precious
}

@test "each benchmark has its own limits and root, and a suite runs in its own directory" {
	mkdir sub
	printf '%s\n' 'build = make -C ..' 'baselines = perf' 'run = ../bench parse' 'limit = 1%' \
		'cache = yes' '[usual]' 'cache =' '[loose]' 'limit = 20%' '[rooted]' 'root = step' 'limit = 9.9%' >sub/suite.ini
	cg-gate record --suite sub/suite.ini
	same "$(grep -l D1mr sub/perf/*)" $'sub/perf/loose.cg\nsub/perf/rooted.cg'
	parse_steps 110
	gate 1 --suite sub/suite.ini
	same "$rows" 'loose:pass rooted:fail usual:fail'
}

@test "a further limit leaves the defaults in force, and only one on the same event replaces them" {
	printf '%s\n' 'build = make bench' 'run = ./bench parse' 'branch = yes' 'limit-each = 5%' \
		'[max]' 'limit-each =' 'max = 900000000' '[each]' 'limit-each = 500%' \
		'[event]' 'limit-each =' 'limit = Bc=50%' '[both]' 'limit-each =' 'event = Ir Bc' 'limit = Bc=50%' \
		'[default]' 'limit = 50%' 'limit-each = Bc=50%' '[loose]' 'limit = Ir=50%' 'limit-each = 50%' \
		'[wide]' 'branch =' 'event = all' 'limit = Ir=50%' 'limit-each = all=50%' >cg-gate.ini
	cg-gate record
	parse_steps 110
	gate 1
	same "$rows" 'both:fail default:fail each:fail event:fail loose:pass max:fail wide:pass'
}

# cached FILE: a benchmark that works twice as hard unless the file exists, and then makes it.
cached() {
	printf '%s\n' "[ -e $1 ] || { ./bench parse; : >$1; }" './bench parse' >cached.sh
	printf 'build = make bench\n[a]\nrun = sh cached.sh\n' >cg-gate.ini
}

@test "a run counts alike whether or not Python's cache was filled" {
	mkdir __pycache__
	cached __pycache__/a.pyc
	# Not 0, since a shell's count depends on the number of digits in its parent's pid.
	printf '%s = 100\n' limit limit-fall >>cg-gate.ini
	cg-gate record
	gate 0
	rm __pycache__/a.pyc
	gate 0
}

@test "a run that makes the next one cheaper is refused, but one that only leaves output is not" {
	cached cache
	fails_with 'such as cache, and the next run differed' cg-gate record
	[ ! -e baselines/a.cg ]
	rm cache
	printf '%s\n' 'repeat = 2' '[b]' 'run = ./bench print >output' '[once]' "run = sh -Cc ': >once'" >>cg-gate.ini
	cg-gate record
	gate 0 a b
}

@test "no argument and no value of a variable reaches a baseline or a comment" {
	printf '%s\n' 'build = make bench' 'env = KEY' 'env = OTHER=secret0' '[a]' 'run = ./bench parse $KEY secret1' >cg-gate.ini
	KEY=secret2 cg-gate record
	lacks "$(<baselines/a.cg)" secret
	KEY=secret3 run -0 --separate-stderr cg-gate check --markdown
	has "$output" 'differ in command'
	lacks "$output" secret
	printf '%s\n' '[log]' "run = sh -c 'echo \$KEY >&2; exit 1'" '[crash]' \
		"run = sh -c '(sh -c \"kill -SEGV \\\$\\\$\" \$KEY); true'" >>cg-gate.ini
	commit
	KEY=secret4 run -2 --separate-stderr cg-gate check --markdown --against HEAD log crash
	has "$output" crashed
	lacks "$output" secret
	has "$stderr" 'last wrote: secret4'
}

@test "a baseline that no check could use is not recorded" {
	printf 'build = make bench && strip bench\n[a]\nrun = ./bench parse\nroot = main\n' >cg-gate.ini
	fails_with 'seems to be stripped' cg-gate record
	[ ! -e baselines/a.cg ]
}

@test "the report says when a limit lies inside the spread" {
	cc -pthread -static -o family "$FIXTURES/record/family.c"
	printf '[drift]\nrun = ./family drift lines\nrepeat = 2\n' >cg-gate.ini
	cg-gate record
	rm lines
	run -0 cg-gate check
	has "$output" 'inside the spread'
}

@test "a program of the project is not mistaken for an installed one" {
	cp "$(type -P false)" true
	printf '[a]\nrun = true\n' >cg-gate.ini
	fails_with 'write ./true' cg-gate record
}

@test "benchmarks run side by side, with progress on a terminal" {
	mkfifo pipe
	printf 'timeout = 60\n[a]\nrun = ./bench print >pipe\n[b]\nrun = ./bench print <pipe\n' >cg-gate.ini
	make -s bench
	[[ $(on_terminal 80 'cg-gate record --jobs 2') == *'0 of 2 done in '[0-9]*' s; running a, b'* ]]
	[ -s baselines/b.cg ]
}
