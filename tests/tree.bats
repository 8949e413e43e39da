#!/usr/bin/env bats
# The tree of stacks never contradicts an exact figure. tests/lib/test_tree.c tries made-up programs.
load helper
load views

# Those with stacks to estimate. A flat report has none, and negative costs are refused.
PROFILES=("$REAL" "$FIXTURES"/builds/{gxx,rust-mangled}/after.out.gz
	"$FIXTURES"/corpus/callgrind/vg319-{allevents,clientreq,cxx,fnskip,threads.out-02,toggle}*
	"$FIXTURES"/corpus/{gopprof/cpu,gperftools/cpu,python/{pyprof2calltree,yappi},xdebug/plain}.out
	"$FIXTURES"/corpus/ruby/{ruby-prof-wall_time,stackprof}.out)

# Prints what the folded stacks of a profile get wrong, by its folded call graph.
contradictions() {
	cg-graph --json --fold "$1" 2>/dev/null | jq -r '.events[0] as $e | .nodes as $n |
		def name: .function | gsub(";"; ":");
		["total", .total[$e]],
		(.nodes[] | ["node", name, .self[$e], .inclusive[$e], if .wrapped then 0 elif .cycle then 1 else 2 end]),
		(.edges[] | ["edge", ($n[.caller, .callee | tonumber] | name)]) | join("\t")' >graph
	cg-graph --folded "$@" 2>/dev/null | awk -F '\t' '
		FILENAME == "graph" && $1 == "total" { total = $2 }
		FILENAME == "graph" && $1 == "edge" { edge[$2, $3] }
		FILENAME == "graph" && $1 == "node" { self[$2] += $3; inclusive[$2] = $4; known[$2] = named[$2]++ ? 0 : $5 }
		FILENAME != "graph" {
			match($0, / [0-9]+$/)
			cost = substr($0, RSTART + 1)
			depth = split(substr($0, 1, RSTART - 1), frames, ";")
			sum += cost
			leaf[frames[depth]] += cost
			for (i = 1; i <= depth; i++) {
				if (seen[frames[i]] != NR)
					holding[frames[i]] += cost
				seen[frames[i]] = NR
				if (i > 1 && frames[i] != "[other calls]" && frames[i] != frames[i - 1] && !((frames[i - 1], frames[i]) in edge))
					print "no call", frames[i - 1], frames[i]
			}
		}
		END {
			if (sum != total || !sum)
				print "sum", sum, total
			for (name in self) {
				error = holding[name] - inclusive[name]
				if (leaf[name] > self[name] || leaf[name] < self[name] - leaf["[other calls]"])
					print "self", name, leaf[name], self[name]
				if ((known[name] && error < -total / 50) || (known[name] == 2 && error > total / 50))
					print "inclusive", name, holding[name], inclusive[name]
			}
		}' graph -
}

# Each path from a root with its cost, as cg-calls gives it, and as a flame graph draws it.
paths_of_tree() {
	cg-calls --tree --floor 0.5 "$@" | awk -F '\t' 'NR > 1 {
		sub(/\047[0-9]+$/, "", $5)
		path[$4] = ($4 ? path[$4 - 1] ";" : "") $5
		print path[$4], $1 }' | LC_ALL=C sort
}

paths_of_flame() {
	cg-graph --flame --min-share 0.5 "$@" | awk -F '"' '
		/^<g data-start/ { start = $2; cost = $4; name = $5; sub(/^><title>/, "", name) }
		/<\/title><rect/ && name != "all" && name != "[other calls]" {
			depth = ($4 - 72) / 18
			for (i = count; depth > 1 && (depths[i] != depth - 1 || starts[i] > start || ends[i] <= start); i--);
			paths[++count] = (depth > 1 ? paths[i] ";" : "") name
			depths[count] = depth; starts[count] = start + 0; ends[count] = start + cost
			print paths[count], cost
		}' | LC_ALL=C sort
}

@test "stacks keep each self and inclusive cost of real profiles, folded or not" {
	for file in "${PROFILES[@]}"; do
		same "$file: $(contradictions "$file" --fold)" "$file: "
	done
	for file in "$FIXTURES"/corpus/{xdebug/plain,python/yappi}.out; do
		same "$file: $(contradictions "$file")" "$file: "
	done
}

@test "the tree, the flame graph and folded stacks show the same numbers" {
	for fold in '' --fold; do
		paths_of_tree $fold "$REAL" >tree
		(($(wc -l <tree) > 30))
		same "$(paths_of_flame $fold "$REAL")" "$(<tree)"
		same "$(cg-graph --folded $fold "$REAL" 2>/dev/null | awk '
			FILENAME == "tree" { sub(/ [0-9]+$/, ""); sums[$0] = 0; next }
			{ for (path in sums) if (index($0, path ";") == 1 || index($0, path " ") == 1) sums[path] += $NF }
			END { for (path in sums) print path, sums[path] }' tree - | LC_ALL=C sort)" "$(<tree)"
	done
}

@test "a function that re-enters through a shared helper keeps its inclusive cost" {
	profile >in <<-END
		main f 2 50
		main helper 2 50
		f helper 2 50
		helper f'2 2 50
		helper g 2 50
		f'2 50
		g 50
	END
	same "$(cg-graph --folded in 2>/dev/null | paste -sd '|')" 'main;f;helper;f 50|main;helper;g 50'
}

@test "a call that was made once is not split among cheaper calls" {
	printf '%s\n' 'main load 1 5' 'main run 1 95' 'load protect 1 5' 'run protect 1 95' \
		'protect parse 1 5' 'protect execute 1 95' 'parse 5' 'execute 95' | profile >in
	same "$(cg-graph --folded in 2>/dev/null | paste -sd '|')" \
		'main;load;protect;parse 5|main;run;protect;execute 95'
}

@test "a folded function does not call its own cold part" {
	run -0 --separate-stderr cg-graph --folded --fold --min-share 0 "$REAL"
	has "$output" ';main;load;snprintf '
	lacks "$output" 'load;load'
}

@test "a cycle whose inner calls have no cost, as gprof's, hangs under its caller" {
	printf '%s\n' 'main a 1 30' 'a b 5 0' 'b c 5 0' 'c a 4 0' 'a 10' 'b 10' 'c 10' | profile >in
	same "$(cg-graph --folded in 2>/dev/null | paste -sd '|')" 'main;a 10|main;a;b 10|main;a;b;c 10'
}
