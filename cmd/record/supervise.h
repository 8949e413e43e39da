/* One run of a command, until the last process that it started has ended. */
#ifndef RECORD_SUPERVISE_H
#define RECORD_SUPERVISE_H

#include "record/record.h"

/* The command's descriptors are of one kind whatever the caller's are, as stdio acts on that. */
struct streams {
	int input;
	int saved_input; /* a file for what has come from a pipe, to give to each run; or -1 */
	int output;      /* gets a copy of the pipe that is its standard output; or -1 */
	int errors;      /* a file */
};

/* Launches the command in `run`. Fails unless it exits in time, with the expected status. */
bool supervise(const struct recording *recording, const char *run, struct streams streams,
               struct cg_error *error);

/* Moves what one read gives; a `to` of -1 drops it. False at the end. Exits if the write fails. */
bool relay(int from, int to, const char *label);

#endif
