/* The inside of a run: run.c gathers its processes, and run_facts.c draws the conclusions. */
#ifndef CG_RUN_H
#define CG_RUN_H

#include "base/support.h"

enum cg_process_kind {
	CG_UNTOLD,   /* nothing says what the part covers */
	CG_ONE_FILE, /* Cachegrind and Xdebug write one part for each process */
	CG_DUMPED,   /* Callgrind numbers its dumps, and says what triggered each */
	CG_ROOT,
	CG_CHILD,
	CG_MERGED
};

/*
 * What one process dumped. Callgrind counts time in basic blocks, and each dump covers those since
 * the last. A forked child inherits the clock, and whatever its parent had not yet dumped.
 */
struct cg_dumps {
	enum cg_process_kind kind;
	uint64_t count, last_number;
	uint64_t start, first_end;     /* of dump 1 */
	uint64_t threads, last_thread; /* in the final dump */
	bool ended, reached_exec, dumped_at_fork;
};

/* A time at which dumps ended, and others began. */
struct cg_moment {
	uint64_t room; /* one successor for each dump that ended here, or two if it preceded a fork */
	uint64_t successors;
};

struct cg_gathered {
	struct cg_run run; /* first, so that either pointer gives the other */
	struct cg_names *names;
	struct cg_table *processes_by_key, *sightings;
	struct cg_array processes, dumps, process_of;
	struct cg_table *moments;
	uint64_t fork_dumps;
	struct cg_table *units; /* an event's name to the first unit given for it, and another */
	bool out_of_memory, is_counted;
};

/* The unit in an event: header, as in sysTime : sysTime (elapsed ns). Empty if it gives none. */
struct cg_text cg_unit_of(struct cg_text header, struct cg_text *event);
/* Whether one of the profile's events is, or is computed from, this recorded one. */
bool cg_uses_event(const struct cg_profile *profile, struct cg_text event);
bool cg_check_units(const struct cg_gathered *all, const struct cg_profile *profile,
                    struct cg_error *error);
/*
 * The program's name, and a hash of the arguments, which may hold secrets. Each word is cut to its
 * last component, so it is the same in any checkout.
 */
cg_name cg_command_digest(struct cg_names *names, struct cg_text command);

/* The desc: headers in which a merged profile keeps the facts: run_headers.c. */
#define CG_FACTS_HEADER "Run:"
#define CG_COMMAND_HEADER "Command:"
#define CG_SELECTION_HEADER "Selection:"

enum { CG_FACTS_SIZE = 512 };

/* Writes, or adds to the run, the text that follows CG_FACTS_HEADER. */
void cg_format_facts(char text[CG_FACTS_SIZE], const struct cg_run *run);
void cg_add_facts(struct cg_run *run, struct cg_text text);

#endif
