# What the suites of cg-import share.

# shellcheck disable=SC2034 # the suites use these
GPROF=$FIXTURES/import/gprof PERF=$FIXTURES/import/perf RUBY=$FIXTURES/import/ruby
# shellcheck disable=SC2034
FOLDED=$FIXTURES/import/folded/stacks.txt

# costs [OPTION...]: imports standard input, and prints "function self inclusive calls", sorted.
costs() {
	cg-import "$@" | cg-totals --inclusive --json | jq -r '.events[0] as $e | .rows[] |
		"\(.function) \(.self[$e]) \(.inclusive[$e]) \(.calls)"' | LC_ALL=C sort
}

# arcs: imports standard input, and prints "caller callee count", sorted.
arcs() {
	cg-import | cg-inspect --jsonl --kind call |
		jq -r '"\(.function) \(.target.function) \(.count)"' | LC_ALL=C sort
}

# totals [OPTION...]: imports standard input, and prints the total of each event.
totals() {
	cg-import --json "$@" | jq -c .total
}

# lines_of TEXT...
lines_of() {
	printf '%s\n' "$@"
}
