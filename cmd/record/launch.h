/*
 * Valgrind names its files by process id, and starts them afresh when a process calls exec, which
 * would lose the work done before. But at each exec it starts itself again through the program that
 * VALGRIND_LAUNCHER names. The tool stands in as that launcher, and gives each program a folder:
 *
 *     RUN/cg-launcher, RUN/valgrind    links to this tool and to Valgrind
 *     RUN/TIME-PID/                    the process PID started a program at that time
 *     RUN/TIME-PID/N, N.log            the dumps and the log of that process or one that it forked
 */
#ifndef RECORD_LAUNCH_H
#define RECORD_LAUNCH_H

#include "record/record.h"

/* Makes the run's directory, with its links. Exits if it cannot. */
void launch_prepare(const char *run);
/* Replaces this process by the command under Callgrind. */
noreturn void launch(const struct recording *recording, const char *run);
/* The working directory as the command finds it in PWD. */
const char *padded_directory(void);

#endif
