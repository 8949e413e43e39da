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

prompted() {
	join_lines | sed -n 's/^ *\$ //p'
}

# These set up the project itself, or need a profiler that may be absent.
NOT_RUN='^(make|sudo|git clone|man|perf|ruby|ruby-prof|gprof|php) '

# run_examples SOURCE COMMANDS: each must succeed, trip a limit that it sets, or lose its pipe.
run_examples() {
	local command status
	enter_example_directory
	while read -r command; do
		if [[ $command =~ $NOT_RUN ]]; then
			echo "# $1: not run: $command" >&3
			continue
		fi
		bash -o pipefail -c "$command" </dev/null >"$BATS_TEST_TMPDIR/output" && continue
		status=$?
		[[ $status == 141 || ($status == 1 && $command == *--limit*) ]] && continue
		echo "$1: status $status from: $command" >&2
		return 1
	done <<<"$2"
}

@test "the examples in each --help run" {
	for tool in $(tools); do
		examples=$("$tool" --help | sed -n '/^Examples:$/,/^$/s/^  //p' | join_lines)
		has "$examples" "$tool"
		run_examples "$tool --help" "$examples"
	done
}

@test "the examples in the pages run" {
	for page in "$ROOT"/man/*.[17]; do
		examples=$(render "$page" | prompted)
		[[ $page == *.7 ]] || has "$examples" "$(basename "$page" .1)"
		run_examples "${page##*/}" "$examples"
	done
}

@test "the examples in the README run" {
	examples=$(prompted <"$ROOT/README.md")
	has "$examples" cg-
	run_examples README.md "$examples"
}
