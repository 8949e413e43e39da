/* A temporary directory and child processes that go away, however the tool ends. */
#ifndef RECORD_SCRATCH_H
#define RECORD_SCRATCH_H

#include <stdbool.h>

/*
 * Makes the directory, and returns its absolute path in a new process, which carries on as the
 * tool. That one's parent passes interrupts on, waits for it, kills what is still running, removes
 * the directory, and ends as the tool did. So nothing else has to clean up.
 */
const char *scratch_open(void);

/* Makes this process the parent of its descendants' orphans, daemons included. */
void adopt_orphans(void);
/* After adopt_orphans, this reaches them all. It returns when they are gone. */
void kill_descendants(void);

/* Makes the directories that lead to a file. False, with the cause in errno, if it cannot. */
bool make_parents(const char *path);
void remove_tree(const char *path);

#endif
