# For the suites of causes.

# lines FILE ITEM...: a profile of Ir. An item is "LINE COST", "LINE > CALLEE CALLS COST", or any
# line of the format. A callee may be written OBJECT|FILE|NAME.
lines() {
	local file=$1 item line arrow callee calls cost identity
	shift
	{
		echo 'events: Ir'
		for item; do
			read -r line arrow callee calls cost <<<"$item"
			if [ "$arrow" != '>' ]; then
				printf '%s\n' "$item"
			elif [[ $callee == *'|'* ]]; then
				IFS='|' read -ra identity <<<"$callee"
				printf 'cob=%s\ncfi=%s\ncfn=%s\ncalls=%s 1\n%s %s\n' "${identity[@]}" "$calls" "$line" "$cost"
			else
				printf 'cfn=%s\ncalls=%s 1\n%s %s\n' "$callee" "$calls" "$line" "$cost"
			fi
		done
	} >"$file"
}

# edit PATH BEFORE_LINE AFTER_LINE OLD NEW: a patch that changes one line.
edit() {
	printf -- '--- a/%s\n+++ b/%s\n@@ -%s +%s @@\n-%s\n+%s\n' "$1" "$@"
}

# first_site ARGUMENT...: "file:line" of the first cause, then "edited" or its side.
first_site() {
	ask '.causes[0].sites[0] | ["\(.file | split("/")[-1]):\(.line)", (select(.edited) | "edited"), .side // empty] | join(" ")' "$@"
}
