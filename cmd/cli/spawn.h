/* Runs another program, such as git or objdump, with no shell. Nothing here prints or exits. */
#ifndef CLI_SPAWN_H
#define CLI_SPAWN_H

#include "cli/pool.h"

struct spawned {
	int status;            /* its exit status, or 128 plus the signal that ended it */
	struct cg_text output; /* all of its standard output, followed by a NUL */
	const char *errors;    /* the end of its standard error, in one line */
};

/*
 * Finds argv[0] on PATH, runs it with nothing on its standard input, and waits for it. `argv` ends
 * with NULL. False, with the cause in errno, if it could not be run: ENOENT if it is not installed.
 */
bool spawn(struct pool *pool, const char *const *argv, struct spawned *spawned);

/* The last few lines of an open file. */
const char *last_lines(struct pool *pool, int fd);
/* Joins lines by " | ", for a message. */
const char *in_one_line(struct pool *pool, const char *lines);

#endif
