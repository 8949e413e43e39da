#!/usr/bin/env bats
# A large comparison builds its two graphs in two threads.

load helper

@test "graphs that are built at once give the report of those built in turn" {
	awk 'BEGIN {
		print "events: Ir"
		for (i = 1; i < 5000; i++)
			printf "fn=f%d\n1 1\ncfn=f%d\ncalls=1 1\n1 %d\n", i, i + 1, 4999 - i
	}' >before
	{ cat before && printf 'fn=f1\ncfn=new\ncalls=2 1\n1 7\nfn=new\n1 7\n'; } >after
	cg-diff --jobs 2 --json before after >apart
	same "$(jq -r '.causes[0] | .callee.function, .estimate.Ir' apart | xargs)" 'new 7'
	cg-diff --jobs 1 --json before after | cmp - apart
}
