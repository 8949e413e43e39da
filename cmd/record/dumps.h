/* The files that Callgrind left of one run, as launch.h lays them out. */
#ifndef RECORD_DUMPS_H
#define RECORD_DUMPS_H

#include "record/record.h"

struct dump {
	const char *trigger, *thread;
	uint64_t start, end; /* in basic blocks run, which a child goes on counting from its parent's */
	bool repeated;       /* its counts are also in the parent's dumps */
};

/* A process, from its fork or exec until its exit or next exec. */
struct process {
	const char *path, *command;
	const char *program; /* for messages, since arguments may hold secrets */
	uint64_t pid;
	bool forked;
	struct dump *dumps;
	size_t dump_count;
};

struct dumps {
	struct cg_names *names;
	struct process *processes; /* the command's own comes first */
	size_t process_count;
	size_t event_count;
	cg_name events[CG_MAX_EVENTS];
	cg_cost total[CG_MAX_EVENTS];
	/* If only one function is collected: what the counted code does about threads. */
	bool is_selective, starts_thread, awaits_thread, runs_in_thread;
};

/* Fails unless the dumps hold the work of every process exactly once. */
bool dumps_survey(struct dumps *dumps, const char *run, bool is_selective, struct cg_error *error);
/* Callgrind switches counting on for one thread, and not for those that do its work. */
bool dumps_miss_threads(const struct dumps *dumps);
/* Whether the dump was made only because of a fork, an exec or a new thread. */
bool dump_is_incidental(const struct dump *dump);
struct cg_reader *dumps_open(const struct dumps *dumps, const struct process *process);

/* Writes a part for each process, which also gets these desc: headers: join.c */
void dumps_join(const struct dumps *dumps, const struct recording *recording,
                struct cli_list descriptions, struct cg_writer *writer);

#endif
