#!/usr/bin/env bats
# What holds for every format, and how the tools tell one from another.

load helper
load import

samples() {
	lines_of "$GPROF"/c-{full,flat,traditional}.txt "$PERF"/{fp,fp-fields,fp-srcline,nostack}.txt \
		"$RUBY"/{profile-rb,ruby-prof-flat}.txt "$FOLDED"
}

@test "the content tells the format, and the result is a canonical profile" {
	for report in "$FIXTURES"/import/*/*.txt; do
		[[ $report == *.report.txt ]] && continue
		format=$(basename "$(dirname "$report")")
		cg-import --json --force --output imported.out "$report" >summary.json
		no_bare_numbers <summary.json
		same "$(jq -r .from summary.json)" "$format"
		same "$(jq -c .total summary.json)" "$(cg-totals --event all --json imported.out | jq -c .total)"
		same "$(jq -r .functions summary.json)" \
			"$(cg-totals --inclusive --json imported.out | jq '.rows | length')"
		cg-import --from "$format" <"$report" | cmp - imported.out
		cg-normalize imported.out | cmp - imported.out
	done
}

@test "a file as people save it gives the same bytes" {
	while read -r report; do
		cg-import "$report" >clean.out
		sed 's/$/\r/' "$report" | cg-import | cmp - clean.out
		sed 's/$/ \t/' "$report" | cg-import | cmp - clean.out
		{ printf '\xef\xbb\xbf' && cat "$report"; } | cg-import | cmp - clean.out
		{ echo && cat "$report" && echo; } | cg-import | cmp - clean.out
		printf %s "$(cat "$report")" | cg-import | cmp - clean.out
		gzip <"$report" | cg-import | cmp - clean.out
	done < <(samples)
}

@test "other encodings and compressors are named" {
	for encoding in UTF-16 UTF-16LE UTF-16BE UTF-32; do
		iconv -t $encoding "$PERF/fp.txt" >wide.txt
		fails_with "iconv -f $encoding " cg-import wide.txt
	done
	printf '\xfd7zXZ\0' >report.xz
	fails_with 'xz -dc' cg-import --from perf report.xz
	tr '\n' '\r' <"$FOLDED" >old-mac.txt
	fails_with 'bare carriage return' cg-import old-mac.txt
}

@test "gzip data that is cut or damaged is an error" {
	gzip <"$PERF/fp.txt" >whole.gz
	for size in 12 200 $(($(wc -c <whole.gz) - 1)); do
		head -c "$size" whole.gz >cut.gz
		fails_with 'compressed data is cut short' cg-import cut.gz
	done
	{ head -c -8 whole.gz && printf 12345678; } >damaged.gz
	fails_with 'gzip data is damaged' cg-import damaged.gz
}

@test "an endless line, a huge name and too many events are refused" {
	fails_with '/dev/zero:1: resource: a line is longer than 4 MiB' cg-import --from folded /dev/zero
	{ echo 'a;b 1' && printf '%0600000d;b 1\n' 0; } >long.txt
	fails_with 'long.txt:2: resource: a name is longer' cg-import long.txt
	seq 256 | sed 's/.*/app 1 1.5: 1 event&:/' >events.txt
	fails_with 'events.txt:256: resource' cg-import events.txt
	same "$(head -n 255 events.txt | cg-import | cg-totals --sum --event samples)" 1
}

@test "input that is no report gets advice" {
	printf 'PERFILE2h\0\0\0' >perf.data
	fails_with 'perf script' cg-import perf.data
	fails_with 'perf script' cg-totals perf.data
	fails_with 'perf script' cg-import "$PERF/fp.report.txt"
	fails_with 'no import is needed' cg-import "$FIXTURES/pairs/c/before.out"
	fails_with 'the input is empty' cg-import /dev/null
	echo 'Dear reader,' >letter.txt
	fails_with '--from names the format' cg-import letter.txt
	lines_of 'Mappings' '1: 0x400000/0x4cf000/0x0 app 06e3de1fb9e43e854af84821ed68b2e15bf16c98 [FN]' >pprof.txt
	fails_with '--from names the format' cg-import pprof.txt
	fails_with 'holds no table' cg-import --from gprof letter.txt
	fails_with 'one report at a time' cg-import "$FOLDED" "$FOLDED"
	fails_with '{"error":{"kind":"io","file":"absent"' cg-import --json absent
}

@test "another profiler's own file gets the command that converts it" {
	advises() {
		printf '%b' "$1" >file
		fails_with "$2" cg-import file
		fails_with "$2" cg-totals file
	}
	advises 'gmon\1\0\0\0' 'gprof PROGRAM gmon.out'
	advises '\xfb)\x03\xfa\x04a.py' 'pyprof2calltree -i FILE'
	advises '  9 function calls in 0.1 seconds\n\n   ncalls  tottime  percall  cumtime\n' 'cProfile -o FILE'
	advises 'NYTProf 5 0\n' nytprofcg
	advises '\x04\x08{\r:\x0cversion' 'stackprof --callgrind'
	advises '\0\0\0\0\0\0\0\0\x03\0\0\0\0\0\0\0\0\0' 'google-pprof --callgrind'
	advises 'desc: (none)\ncmd: app\ntime_unit: i\nsnapshot=0\n' --xtree-memory
	advises '\x48\x98\xfc\x18\n\x04\x08\x01\x10\x02\x22\x7f\x08\x01' 'go tool pprof -callgrind'
	gzip file
	fails_with 'go tool pprof -callgrind' cg-totals file.gz
}

@test "the other tools name the format and cg-import" {
	while read -r report; do
		fails_with 'pipe it through cg-import' cg-totals "$report"
		# shellcheck disable=SC2154 # bats sets it
		has "${stderr,,}" "$(basename "$(dirname "$report")") " ||
			has "$stderr" "Ruby profiler"
	done < <(samples)
	{ seq 500 | paste -sd ';' | tr -d '\n' && echo ' 7'; } >deep.txt
	fails_with 'folded stacks' cg-inspect deep.txt
}

@test "a damaged Callgrind file keeps its own error" {
	lines_of 'events: Ir' 'fn=a;b 12' 'x;y 3' >one.out
	lines_of '16 20' '+1 3' '0x40 2' >two.out
	lines_of 'cmd: app 1.5: 2' 'events: Ir' 'fn=f' '1 x' >three.out
	lines_of '0x00007f0012345678 3 4' '  16 20' '123456789012 5' >four.out
	tail -c +3000 "$FIXTURES/pairs/c/before.out" >five.out
	for file in *.out; do
		run -2 cg-totals "$file"
		lacks "$output" cg-import
	done
}

@test "--output appears whole or not at all" {
	echo old >kept.out
	fails_with '--force' cg-import --output kept.out "$FOLDED"
	lines_of 'a;b 1' 'oops' >bad.txt
	fails_with 'bad.txt:2' cg-import --force --output kept.out bad.txt
	same "$(cat kept.out)" old
	cg-import --force --output kept.out "$FOLDED"
	same "$(cg-totals --sum kept.out)" 67
}
