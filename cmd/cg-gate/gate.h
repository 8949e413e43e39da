/* cg-gate's two commands. Each returns the exit status. */
#ifndef GATE_GATE_H
#define GATE_GATE_H

#include "jobs.h"
#include "report/comparison.h"
#include "suite.h"

struct gate {
	struct cli cli;
	struct suite suite;
	const struct entry **chosen; /* the benchmarks to run */
	size_t count;
	const char *against, *keep; /* or NULL */
	bool force, annotations;
	size_t at_once;
	struct report_style style;
	const char *scratch;
};

int gate_record(struct gate *gate);
int gate_check(struct gate *gate);

/* Running the suite: measure.c */

/* Where one side is built and run. */
struct checkout {
	const char *name;               /* for people; NULL if there is just one side */
	const char *directory;          /* the suite's, with its last slash; or empty */
	const char *tree, *shown_tree;  /* a copy, and the work tree that it stands for; or NULL */
	const char *revision_tree;      /* with a copy, that of the revision */
	const char *watched;            /* without one, where a run may leave files for the next */
	int64_t build_start, build_end; /* in nanoseconds */
};

/* The work tree itself. `top` is that of its repository, or NULL. */
struct checkout checkout_here(const struct gate *gate, const char *top);
/* Exits if a build fails. */
void build_all(const struct gate *gate, struct checkout *checkouts, size_t count);
/* The job that records a benchmark on one side. */
struct job job_of(const struct gate *gate, size_t benchmark, const struct checkout *checkout,
                  size_t side);
/* Exits, before anything has run, if --keep could not write the profiles of this side. */
void prepare_keep(const struct gate *gate, size_t side);
/* Copies the job's profile to --keep's directory, if there are both. */
void keep_profile(const struct gate *gate, size_t benchmark, size_t side, const struct job *job);

/* The checks of a recording in a copy, with its checkout as their context: sharing.c */

bool accepts_program(const void *context, const char *path, struct cg_error *error);
bool accepts_text(const void *context, const char *text, struct cg_error *error);

/* Baselines: baselines.c */

#define PROFILE_SUFFIX ".cg"

const char *baseline_path(const struct suite *suite, const char *name);
/* The names of the baselines that no benchmark of the suite has. */
struct cli_list stray_baselines(const struct suite *suite);
/* What a baseline says of how it was recorded; or NULL, with an error. */
const char *recording_of(const char *path, struct cg_error *error);

#endif
