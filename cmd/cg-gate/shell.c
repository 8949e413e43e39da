/* Checks the suite's commands, before any of them runs. */
#include <string.h>

#include "cli/spawn.h"
#include "suite.h"

void check_shell_syntax(const char *key, const char *line)
{
	const char *const parse_only[] = {"/bin/sh", "-n", "-c", "--", line, "sh", NULL};
	struct spawned shell;

	if (!spawn(pool_new(), parse_only, &shell))
		cli_fail_errno(parse_only[0]);
	if (shell.status != 0)
		cli_fail_usage("%s is not a whole command: %s", key, shell.errors);
}

/* The first of | & ; and ( that is not quoted, in a $(...) or part of a redirection; or NULL. */
static const char *find_operator(const char *line)
{
	const char *quote = NULL;
	char previous = ' ';
	int depth = 0;

	for (const char *at = line; *at; previous = *at++) {
		if (*at == '\\' && !(quote && *quote == '\'') && at[1])
			at++;
		else if (quote)
			quote = *at == *quote ? NULL : quote;
		else if (strchr("'\"`", *at))
			quote = at;
		else if (*at == '#' && cg_is_blank(previous))
			break;
		else if (depth > 0 || (*at == '(' && previous == '$'))
			depth += (*at == '(') - (*at == ')');
		else if (strchr(";(", *at) || (strchr("|&", *at) && !strchr("<>", previous)))
			return at;
	}
	return NULL;
}

void check_run_line(const char *line)
{
	const char *found = find_operator(line);

	if (strchr("-#", *line))
		cli_fail_usage("run takes a command");
	if (found)
		cli_fail_usage("run takes one command, and what follows '%c' would not be counted; use a "
		               "script or sh -c '...', and give a comment a line of its own",
		               *found);
	check_shell_syntax("run", line);
}
