/* Runs a command under Callgrind, and writes one profile of the whole run. */
#ifndef RECORD_RECORD_H
#define RECORD_RECORD_H

#include "cli/cli.h"

/* What to record, and how. */
struct recording {
	struct cli_list command; /* the words of the command, */
	const char *shell_line;  /* or else a line for sh to split and redirect */
	bool cache, branch, instr;
	const char *collect;
	struct cli_list env, valgrind_options;
	const char *status_text, *timeout_text, *repeat_text;
	/* recording_settle reads these from their texts. */
	int status;
	uint64_t timeout_ms, repeat;

	bool quiet; /* the command gets no input, and its output is dropped */
	/* Optional: in the profile, paths that lie under `tree` are put under `shown_tree`. */
	const char *tree, *shown_tree;
	/* Optional: can refuse a run for a program or library that it used, given by its real path. */
	bool (*accepts)(const void *context, const char *path, struct cg_error *error);
	/* With it: the same for the paths in a command line or a variable. */
	bool (*accepts_text)(const void *context, const char *text, struct cg_error *error);
	const void *context;
	/* Optional: a run that leaves new files in the first, outside the second, is run again. */
	const char *watched, *unwatched;
};

/* Options: options.c */

enum { RECORDING_OPTIONS = 9 };

/* The options that cg-record and cg-gate's suites share. */
void recording_options(struct recording *recording, struct cli_option options[RECORDING_OPTIONS]);
/* Checks the options, and exits on a mistake. */
void recording_settle(struct recording *recording);
/* A hash of the command and the options that decide what is counted, which may hold secrets. */
const char *recording_digest(const struct recording *recording);

#define RECORDING_HEADER "Recording: "
/* Such as "Spread: runs=3 Ir=1000..1040 Dr=200..203": the least and most of each total. */
#define SPREAD_HEADER "Spread: "

/* Launching: launch.c */

/* A tool that records calls this first of all. If Valgrind started it, it does not return. */
void launch_if_asked(int argc, char **argv);
/* Exits, and says how to install it, if Valgrind is not on PATH. */
const char *find_valgrind(void);

/* Recording: record.c */

struct failure {
	struct cg_error error; /* it names no file, so that it can be copied to another process */
	char log[1024];        /* the last lines of the command's standard error */
};

/* The message and the log, in one line. */
const char *explain_failure(const struct failure *failure);
/* Exits now, rather than after a long run, if the file could not be written. */
void check_output(const char *path, bool force);
/*
 * `scratch` is a path that is free for a directory. `output` and `force` are as for output_open,
 * and a failed write ends the process. The caller must have no children.
 */
bool record(const struct recording *recording, const char *scratch, const char *output, bool force,
            struct failure *failure);

#endif
