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
