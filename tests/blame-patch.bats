#!/usr/bin/env bats
# Reading patches, and aligning lines by them.

load helper
load diff
load blame

# Two trees of one file. Each line costs its own text, so a true alignment has no row for a kept one.
trees() {
	mkdir -p old/src new/src
	seq 100 140 >"old/src/$1"
	{ seq 900 901 && seq 100 109 && seq 113 129 && echo 950 && seq 131 140; } >"new/src/${2:-$1}"
	{ printf 'events: Ir\nfl=/1/src/%s\nfn=main\n' "$1" && awk '{ print NR, $1 }' "old/src/$1"; } >a
	{ printf 'events: Ir\nfl=/2/src/%s\nfn=main\n' "${2:-$1}" && awk '{ print NR, $1 }' "new/src/${2:-$1}"; } >b
}

ROWS='["2 +901","1 +900","30 +820","13 -112","13 -111","13 -110"]'

edited_rows() {
	ask '[.rows[] | select(.edited) | "\(.line) \(.self.Ir.delta | sub("^(?<d>[0-9])"; "+\(.d)"))"] + [.rows[] | select(.edited | not)]' \
		--by line --patch "$1" a b
}

git_diff() {
	git init -q repository
	cp -r old/src repository
	git -C repository add .
	tree=$(git -C repository write-tree)
	rm -r repository/src
	cp -r new/src repository
	git -C repository add -A
	git -C repository diff -M "$tree"
}

@test "diff -ru and git diff align alike, with any context" {
	trees m.c
	for context in 0 1 3 99; do
		diff -r -U$context "$PWD/old" new >fix.patch || true
		same "$(edited_rows fix.patch)" "$ROWS"
	done
	git_diff >fix.patch
	same "$(edited_rows fix.patch)" "$ROWS"
	same "$(git -C repository diff --no-prefix "$tree" | edited_rows -)" "$ROWS"
}

@test "a patch as people save it" {
	trees m.c
	diff -ru old new >clean || true
	sed 's/$/\r/' clean >crlf
	{ printf '\357\273\277' && cat clean; } >bom
	head -c -1 clean >unended
	gzip <clean >compressed
	{ printf 'From 1 Mon\nSubject: x\n\n- a list\n---\n m.c | 2\n\n' && cat clean && printf -- '-- \n2.39.5\n'; } >mail
	for file in crlf bom unended compressed mail; do
		same "$(edited_rows $file)" "$ROWS"
	done
}

@test "renamed files, and paths that git quotes" {
	trees 'a "b".c' $'\303\251 c.c'
	git_diff >fix.patch
	has "$(cat fix.patch)" 'rename to "src/\303\251 c.c"'
	same "$(edited_rows fix.patch)" "$ROWS"
}

@test "new and deleted files" {
	lines a fl=/1/m.c fn=main '1 5' fl=/1/gone.c fn=f '1 7'
	lines b fl=/2/m.c fn=main '1 5' fl=/2/new.c fn=g '1 9'
	printf '%s\n' '--- a/gone.c' '+++ /dev/null' '@@ -1 +0,0 @@' '-f' '\ No newline at end of file' \
		'--- /dev/null' '+++ b/new.c' '@@ -0,0 +1 @@' '+g' >fix.patch
	same "$(ask '[.rows[] | .file, .edited, .text]' --by line --patch fix.patch a b)" \
		'["/2/new.c",true,"g","/1/gone.c",true,"f"]'
}

@test "a path means the shortest file that ends with it" {
	lines a fl=/1/util.c fn=f '1 5' fl=/1/test/util.c fn=g '1 7' fl=/1/myutil.c fn=h '1 1'
	lines b fl=/2/util.c fn=f '1 6' fl=/2/test/util.c fn=g '1 9' fl=/2/myutil.c fn=h '1 4'
	same "$(edit util.c 1 1 x y | ask '[.rows[] | select(.edited).file]' --by line --patch - a b)" '["/2/util.c"]'
}

@test "a system's file is in no patch, but the user's library is wherever it was installed" {
	installed() {
		lines "$1" ob=app fn=main "1 > /usr/lib/libmine.so|/src/mine.c|f 1 $2" ob=/usr/lib/libmine.so fl=/src/mine.c fn=f "1 $2" \
			ob=/usr/lib/libc.so.6 fl=./malloc/malloc.c fn=malloc "1 $3" ob=app fl=/u/.cargo/registry/x/src/lib.rs fn=g "1 $3"
	}
	installed a 100 1
	installed b 900 2
	for file in mine.c malloc.c src/lib.rs; do edit $file 1 1 x y; done >fix.patch
	same "$(ask '[.rows[] | select(.edited).file]' --by line --patch fix.patch a b)" '["/src/mine.c"]'
	same "$(cause 0 --patch fix.patch a b)" 'f> 1 1'
}

@test "an empty patch is valid, and so is one with no text in it" {
	trees m.c
	for text in '' '\n' 'Only in old: x\n' 'diff --git a/x b/x\nold mode 100644\nnew mode 100755\n'; do
		same "$(printf '%b' "$text" | ask .unedited --patch - a b)" true
	done
}

@test "a malformed patch is an error with its line" {
	local head='--- a/m.c\n+++ b/m.c\n'
	trees m.c
	while IFS='|' read -r message text; do
		printf '%b' "$text" >bad
		fails_with "${message#*: }" cg-diff --patch bad a b
		fails_with "bad:${message%%:*}: " cg-diff --patch bad a b
	done <<-END
		1: not a unified diff|int main;\n
		1: not a unified diff|1c1\n< a\n---\n> b\n
		1: the patch is in colour|\033[1mdiff --git a/m.c b/m.c\n
		1: this is the diff of a merge|diff --cc m.c\n
		1: expected --- and +++|@@ -1 +1 @@\n-a\n+b\n
		1: the path is empty or badly quoted|--- "a/m.c\n+++ b/m.c\n
		2: the patch ends before|$head
		3: expected a hunk|$head@@ -x +1 @@\n
		3: expected a hunk|$head@@ -99999999999999999999999 +1 @@\n
		4: the patch ends inside a hunk|$head@@ -1,2 +1,2 @@\n a\n
		5: the hunk has fewer lines|$head@@ -1,2 +1,2 @@\n a\n@@ -5 +5 @@\n
		5: the hunk does not match|$head@@ -1 +1 @@\n-a\n-b\n
		6: the hunk has more lines|$head@@ -1 +1 @@\n-a\n+b\n+c\n
		6: the hunk overlaps|$head@@ -5 +5 @@\n-a\n+b\n@@ -2 +2 @@\n-a\n+b\n
		8: a file is patched twice|$head@@ -1 +1 @@\n-a\n+b\n$head@@ -1 +1 @@\n-b\n+c\n
	END
	fails_with 'No such file' cg-diff --patch missing a b
	fails_with 'only once' cg-diff --patch - - b </dev/null
}

@test "without a patch, the same lines are found from the profiles" {
	trees m.c
	same "$(ask '[.rows[] | "\(.line)\(.side // "")"]' --by line a b)" '["2","1","30","13before","12before","11before"]'
}

@test "blanks at the ends of a patch's lines change nothing, and bare carriage returns are named" {
	cp "$FIXTURES"/patch/* .
	edited() {
		cg-diff --json --by line --patch "$1" before.out after.out | jq -c '[.rows[] | [.file, .line, .edited]]'
	}
	has "$(edited git.patch)" true
	same "$(edited <(sed 's/$/  /' git.patch))" "$(edited git.patch)"
	tr '\n' '\r' <git.patch >bare
	fails_with 'bare:1: syntax: lines end in a carriage return' cg-diff --patch bare before.out after.out
}
