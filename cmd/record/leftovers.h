/* Files that a run leaves behind, and that may change what the next run does. */
#ifndef RECORD_LEFTOVERS_H
#define RECORD_LEFTOVERS_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

struct leftovers {
	int64_t since;       /* as from nanoseconds_now */
	const char *skipped; /* a directory that is not searched */
	const char *file;    /* one that is new, or NULL */
	bool has_bytecode;   /* one of them is in Python's cache */
};

int64_t nanoseconds(struct timespec time);
int64_t nanoseconds_now(void);
/* Looks for files that were made or replaced under a directory, given by its real path. */
void find_leftovers(struct leftovers *found, const char *directory);

#endif
