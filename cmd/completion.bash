# Bash completion for the cg tools. It reads the tool's --help, so it knows every option.

# Prints `-x --name ARGUMENT text` for each option, with `.` for a missing letter or argument.
# An optional argument, which only `--name=` takes, starts with `=`.
_cg_options() {
	"${1/#\~\//$HOME/}" --help 2>/dev/null | sed -nE '
		s/^      --/  ., --/
		s/^(  (-.|\.), --[a-z0-9-]+)  /\1 .  /
		s/\[(=[^ ]+)\]/ \1/
		s/^  (-.|\.), (--[^ ]+) ([^ ]+) +/\1 \2 \3 /p'
}

# The choices in a text that lists them, such as `a, b or c` and `what: a, b, or a number`.
_cg_choices() {
	local word='[a-z][a-z0-9-]*'
	local list="(^|: )(($word, )+$word),? or ($word(\$|[;,]| \\())?"

	[[ $1 =~ $list ]] && echo "${BASH_REMATCH[2]//,/} ${BASH_REMATCH[4]%%[;, ]*}"
}

_cg_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -- "$2")
}

# _cg_argument ARGUMENT TEXT WORD
_cg_argument() {
	[[ $1 == FILE ]] && return
	compopt +o default 2>/dev/null
	case $1 in
	DIR) compopt -o dirnames 2>/dev/null ;;
	*'|'*) _cg_offer "${1//|/ }" "$3" ;;
	*) _cg_offer "$(_cg_choices "$2")" "$3" ;;
	esac
}

_cg() {
	local word=$2 previous=$3 joined='' letter name argument text names=''

	COMPREPLY=()
	# Bash cuts --name=value into three words.
	[[ $previous == = || ${COMP_WORDS[COMP_CWORD]} == = ]] && joined=yes
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
	while read -r letter name argument text; do
		names+=" $name"
		[[ $previous == -* && ($previous == "$name" || $previous == "$letter") ]] || continue
		[[ $argument == . || ($argument == =* && ! $joined) ]] && continue
		_cg_argument "${argument#=}" "$text" "$word"
		return
	done < <(_cg_options "$1")
	[[ $word == -* ]] && _cg_offer "$names" "$word"
}

complete -o default -F _cg @TOOLS@
