# Small profiles for the tests of cg-calls and cg-annotate.

# shellcheck disable=SC2034 # the suites use these
CASES=$FIXTURES/cases REAL=$FIXTURES/pairs/c/before.out

# Reads lines such as "f 3", a self cost, and "f g 2 5", two calls of g that cost 5 in all.
profile() {
	awk 'BEGIN { print "events: Ir" }
		NF == 2 { print "fn=" $1 "\n1 " $2 }
		NF == 4 { print "fn=" $1 "\ncfn=" $2 "\ncalls=" $3 " 1\n1 " $4 }'
}

# The same, as a tree of stacks. Reads lines such as "main;f;g 3".
stacks() {
	awk 'BEGIN { print "desc: Stacks: complete\nevents: Ir" }
		{
			path = above = ""
			for (i = 1; i <= split($1, frames, ";"); i++) {
				path = path ";" frames[i]
				if (!(path in ids))
					ids[path] = ++count
				node = frames[i] "\047@" ids[path]
				if (above)
					print "fn=" above "\ncfn=" node "\ncalls=0 0\n0 " $2
				above = node
			}
			print "fn=" node "\n0 " $2
		}'
}

# The width of the widest line on standard input.
widest() {
	LC_ALL=C.UTF-8 wc -L
}

# Takes the colours out of standard input.
plain() {
	sed 's/\x1b\[[0-9;]*m//g'
}
