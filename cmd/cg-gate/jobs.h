/* Builds and recordings, each in a process of its own, several at a time. */
#ifndef GATE_JOBS_H
#define GATE_JOBS_H

#include <sys/types.h>

#include "record/record.h"

struct job {
	const char *label;     /* for the progress line; NULL for a job that is left out */
	const char *directory; /* to work in */
	const char *build;     /* a command for sh; if NULL, the job is to record */
	struct recording recording;
	const char *scratch; /* a path that is free */
	const char *profile; /* to write */

	pid_t pid; /* 0 before it runs, and -1 after */
	bool succeeded;
	struct failure failure;
};

/* Zeroed, in memory that the jobs' processes share with this one. */
struct job *jobs_new(size_t count);
/* `doing` is a word for the progress line, such as "building". */
void jobs_run(struct job *jobs, size_t count, size_t at_once, const char *doing);

#endif
