# Bash completion for the cg tools. It reads the tool's --help, so it knows every option.

# Prints `-x --name ARGUMENT text` for each option, with `.` for a missing letter or argument.
_cg_options() {
	"${1/#\~\//$HOME/}" --help 2>/dev/null | sed -nE '
		s/^      --/  ., --/
		s/^(  (-.|\.), --[a-z0-9-]+)  /\1 .  /
		s/^  (-.|\.), (--[^ ]+) ([^ ]+) +/\1 \2 \3 /p'
}

# _cg_argument ARGUMENT TEXT WORD: a text such as `a, b or c` lists the choices.
_cg_argument() {
	local choices='(^|: )(([a-z0-9-]+, )*[a-z0-9-]+),? or ([a-z0-9-]+($|[;,]| \())?'

	case $1 in
	FILE) ;;
	DIR) compopt +o default -o dirnames 2>/dev/null ;;
	*)
		compopt +o default 2>/dev/null
		[[ $2 =~ $choices && ${BASH_REMATCH[2]} == *,* ]] || return
		mapfile -t COMPREPLY < <(compgen -W "${BASH_REMATCH[2]//,/} ${BASH_REMATCH[4]%%[;, ]*}" -- "$3")
		;;
	esac
}

_cg() {
	local word=$2 previous=$3 letter name argument text names=()

	COMPREPLY=()
	# Bash cuts --name=value into three words.
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}
	while read -r letter name argument text; do
		if [[ $argument != . && $previous == -* && ($previous == "$name" || $previous == "$letter") ]]; then
			_cg_argument "$argument" "$text" "$word"
			return
		fi
		names+=("$name")
	done < <(_cg_options "$1")
	[[ $word == -* ]] && mapfile -t COMPREPLY < <(compgen -W "${names[*]}" -- "$word")
}

complete -o default -F _cg @TOOLS@
