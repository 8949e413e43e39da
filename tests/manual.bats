#!/usr/bin/env bats
# The manual agrees with the tools and the header, and its examples run.

load helper

tools() {
	local source
	for source in "$ROOT"/cmd/cg-*; do
		basename "$source" .c
	done
}

# A page as plain text, with no line folded.
render() {
	mandoc -Tascii -Owidth=1000 "$1" | sed 's/.\x08//g'
}

long_options() {
	grep -oE -- '--[a-z][a-z0-9-]*' | sort -u
}

# The options that a tool's --help lists, short and long.
listed_options() {
	"$1" --help | sed -nE 's/^  ((-.),|   ) (--[a-z0-9-]+).*/\2 \3/p' | xargs printf '%s\n' | sort -u
}

# The options that head an item of a list in a page.
described_options() {
	grep '^\.It Fl ' "$1" | grep -oE '\bFl [^ ]+' | sed 's/^Fl /-/; s/\\//g; s/=.*//' | sort -u
}

# all_in WHAT ITEMS LIST: there are items, and each is a line of the list.
all_in() {
	local absent
	absent=$(grep -vxFf <(echo "$3") <<<"${2:-(nothing at all)}" | xargs)
	same "${absent:+$1: $absent}" ''
}

@test "each tool has a page, and each page in section 1 a tool" {
	same "$(cd "$ROOT/man" && basename -s .1 -- *.1)" "$(tools)"
}

@test "a page names each option in its tool's --help" {
	for tool in $(tools); do
		all_in "missing from $tool.1" "$(listed_options "$tool" | long_options)" \
			"$(render "$ROOT/man/$tool.1" | long_options)"
	done
}

@test "--help lists each option that the tool's page describes" {
	for tool in $(tools); do
		all_in "unknown to $tool" "$(described_options "$ROOT/man/$tool.1")" "$(listed_options "$tool")"
	done
}

@test "cg(7) names each tool and shared option, and describes no option that is gone" {
	all_in 'missing from cg.7' "$(tools)" "$(grep -oE 'cg-[a-z]+' "$ROOT/man/cg.7")"
	# In --help, the shared options are the second paragraph of options.
	all_in 'missing from cg.7' \
		"$(cg-totals --help | awk -v RS= 'NR == 3' | long_options)" \
		"$(render "$ROOT/man/cg.7" | long_options)"
	all_in 'unknown to every tool and to Valgrind' "$(described_options "$ROOT/man/cg.7")" \
		"$(for tool in $(tools); do listed_options "$tool"; done
		valgrind --tool=callgrind --help | long_options)"
}

@test "libcg(3) gives just the functions of cg.h, with the right types" {
	render "$ROOT/man/libcg.3" | sed -nE 's/^ {5}([a-z].*[ *]cg_[a-z_]+\(.*\))$/\1;/p' >page.c
	functions() {
		grep -v '^typedef' | sed -nE 's/^[a-z][^(]*\b(cg_[a-z_]+)\(.*/\1/p' | sort
	}
	has "$(functions <page.c)" cg_reader_next
	diff <(functions <"$BUILD/include/cg.h") <(functions <page.c)
	cc -fsyntax-only -Werror -include "$BUILD/include/cg.h" page.c
}

# Examples

# Makes and enters a directory that holds the files that examples speak of.
enter_example_directory() {
	cd "$(mktemp -d "$BATS_TEST_TMPDIR/XXXXXX")" || return
	cp "$FIXTURES"/examples/*.[ch] "$FIXTURES"/pairs/c/{before,after}.out .
	cp before.out callgrind.out.1234
	cp -R "$FIXTURES" fixtures
	mkdir build
	ln -s "$BUILD/bin" build/bin
}

# Puts on one line each command that goes on over several.
join_lines() {
	sed -E ':more; /^ *(\$ .*(\\|\||&&)|.*\\)$/ { N; s/\\?\n *(> )?/ /; b more }'
}

# These set up the project itself, or need a profiler or a terminal that may be absent.
NOT_RUN='^(make|sudo|git clone|man|perf|ruby|ruby-prof|gprof|php) |(^|\| )cg-browse( |$)'

# The commands of a text as `$ COMMAND`, each followed by the output shown for it, as `> LINE`.
# That goes on until a line is indented less than the command.
transcript() {
	join_lines | awk '
		{ match($0, /^ */) }
		/^ *\$ / { indent = RLENGTH; print substr($0, indent + 1); next }
		NF && RLENGTH < indent { indent = 0 }
		indent { print "> " substr($0, indent + 1) }'
}

# Pages show tabs as blanks, and may leave out blank lines.
squeezed() {
	sed -E 's/[[:blank:]]+/ /g; s/^ //; s/ $//; /^$/d'
}

# shows ACTUAL SHOWN: the two are alike, where a line `...` stands for any lines.
shows() {
	local line pattern=''
	while IFS= read -r line; do
		[[ $line == ... ]] && pattern+='*' || pattern+=$(printf '%q' "$line"$'\n')
	done < <(squeezed <<<"$2")
	eval "[[ \$(squeezed <<<\"\$1\")$'\\n' == $pattern ]]"
}

# run_example SOURCE COMMAND SHOWN: it must succeed, trip a limit or lose its pipe, and print what
# is shown, either in a pipe or on a terminal.
run_example() {
	local status=0 printed
	if [[ $2 =~ $NOT_RUN ]]; then
		echo "# $1: not run: $2" >&3
		return
	fi
	printed=$(bash -o pipefail -c "$2" </dev/null 2>&1) || status=$?
	if ! [[ $status == 0 || $status == 141 || ($status == 1 && $2 =~ --limit|--max|cg-gate) ||
		($status == 2 && $3 == *"${2%% *}: "*) ]]; then
		printf '%s: status %s from: %s\n%s\n' "$1" "$status" "$2" "$printed" >&2
		return 1
	fi
	[[ $3 != *[![:space:]]* ]] || shows "$printed" "$3" ||
		shows "$(NO_COLOR=1 on_terminal 100 "$2")" "$3" || same "$printed" "$3"
}

# run_examples SOURCE TRANSCRIPT
run_examples() {
	local line command='' shown=''
	enter_example_directory
	while IFS= read -r line; do
		if [[ $line == '>'* ]]; then
			shown+=${line:2}$'\n'
			continue
		fi
		[[ -z $command ]] || run_example "$1" "$command" "$shown" || return
		command=${line:2} shown=''
	done <<<"$2"$'\n'
}

@test "output that an example shows is held against the real output" {
	example() {
		run_examples test "$(printf '  %s\n' '$ seq 4' "$@" | transcript)"
	}
	example 1 ... 4
	run ! example 1 ... 5
	run ! example 1 2 3
}

@test "the examples in each --help run" {
	for tool in $(tools); do
		examples=$("$tool" --help | sed -n '/^Examples:$/,/^$/s/^  /  $ /p' | sed '/\\$/{n;s/\$ //}' | transcript)
		has "$examples" "$tool"
		run_examples "$tool --help" "$examples"
	done
}

@test "the examples in the pages run, and print what they show" {
	for page in "$ROOT"/man/*.[157]; do
		examples=$(render "$page" | transcript)
		[[ $page != *.1 ]] || has "$examples" "$(basename "$page" .1)"
		run_examples "${page##*/}" "$examples"
	done
}

@test "the examples in the README run, and print what they show" {
	examples=$(sed '/\$ cg-gate/,/^[^ ]/d' "$ROOT/README.md" | transcript)
	has "$examples" cg-calls
	run_examples README.md "$examples"
}

@test "the README opens with the suite and the report of the demo" {
	# Counts and the variant of strlen depend on the machine.
	masked() {
		sed -E 's/[-+]?[0-9][0-9,.]*( +[-+]?[0-9][0-9,.]*%)?/N/g; s/_*strlen_[a-zN_]+/strlen/'
	}
	# shellcheck disable=SC2016 # these are Markdown's fences
	same "$(sed -n '/^```ini/,/^```$/p' "$ROOT/README.md" | grep -v '^```')" \
		"$(cat "$FIXTURES/demo/cg-gate.ini")"
	shown=$(transcript <"$ROOT/README.md" | sed -n '2,/^\$/s/^> //p' | masked)
	has "$shown" 'count_commas -> strlen'
	printed=$("$ROOT/tests/demo" "$BUILD/bin" | sed '1,/^\$ cg-gate/d' | masked)
	shows "$printed" "$shown" || same "$printed" "$shown"
}
