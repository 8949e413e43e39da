/* What the gate asks of git. None of it writes to the repository, its index or its work tree. */
#ifndef GATE_GIT_H
#define GATE_GIT_H

#include "view/patch.h"

struct repository {
	const char *top;     /* of the work tree: absolute, or NULL if there is none */
	const char *prefix;  /* from there to the suite's directory: empty, or with a last slash */
	const char *problem; /* why there is none */
};

struct repository git_find(const char *directory);
/* The commit's id. If there is none, it exits and says what to fetch. */
const char *git_resolve(const char *top, const char *revision);

/* These two fill a new directory, submodules included, and exit if they cannot. */

void git_copy_commit(const char *top, const char *commit, const char *copy, const char *scratch);
/* The files as they are now, tracked or not, but for those that git ignores. */
void git_copy_work_tree(const char *top, const char *copy);

/* A patch only helps to explain a verdict, so these two give NULL where they cannot make one. */

/* From the directory a to the directory b, which are both in `parent`. */
const struct patch *git_diff_copies(const char *parent);
/* From a commit to the work tree. */
const struct patch *git_diff_since(const char *top, const char *commit);

/* The commit that last changed a file; HEAD if it has changed since; or NULL if that is unknown. */
const char *git_last_change(const char *top, const char *file);

#endif
