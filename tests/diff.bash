# For the suites of cg-diff.

export C=$FIXTURES/pairs/c BUILDS=$FIXTURES/builds

# ask FILTER ARGUMENT...: jq's answer about the JSON report, whether or not a limit was exceeded.
ask() {
	local filter=$1
	shift
	cg-diff --json "$@" >report.json 2>notes.json || [ $? -eq 1 ]
	jq -rc "$filter" report.json
}

# cause INDEX ARGUMENT...: "caller>callee before after", with no callee for an own change.
cause() {
	local index=$1
	shift
	ask ".causes[$index] | \"\(.caller.function)>\(.callee.function // \"\") \(.calls.before) \(.calls.after)\"" "$@"
}

# profile FILE LINE...: a profile of Ir. A line is as in the format, or "call NAME COUNT COST".
profile() {
	local file=$1 line name count cost
	shift
	{
		echo 'events: Ir'
		for line; do
			if [[ $line == 'call '* ]]; then
				read -r _ name count cost <<<"$line"
				printf 'cfn=%s\ncalls=%s 1\n1 %s\n' "$name" "$count" "$cost"
			else
				printf '%s\n' "$line"
			fi
		done
	} >"$file"
}

# gives STATUS BEFORE AFTER OPTION...: cg-diff's status, which BEFORE's baseline must give too.
gives() {
	cg-normalize --baseline "$2" >gives.baseline 2>/dev/null
	run "-$1" cg-diff "${@:4}" gives.baseline "$3"
	run "-$1" cg-diff "${@:4}" "$2" "$3"
}

# refuses REASON BEFORE AFTER OPTION...: with a limit the status is 2, and the reason is given.
refuses() {
	gives 2 "${@:2}" --limit 2%
	# shellcheck disable=SC2154 # bats sets it
	has "$output" "$1"
}
