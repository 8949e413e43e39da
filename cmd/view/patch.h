/* A unified diff from BEFORE's sources to AFTER's, as git diff or diff -ru writes it. */
#ifndef VIEW_PATCH_H
#define VIEW_PATCH_H

#include "cli/pool.h"

enum { BEFORE, AFTER, SIDES };

/*
 * A run of removed lines, and the added lines that take their place. Where a count is 0, `start`
 * is the line that follows the edit on that side.
 */
struct edit {
	uint64_t start[SIDES], count[SIDES];
	struct cg_text *lines[SIDES]; /* without their marks and line ends */
};

struct patched_file {
	const char *path[SIDES]; /* from the top of the tree; NULL on a side that lacks the file */
	struct edit *edits;      /* in order */
	size_t edit_count;
};

struct patch {
	struct patched_file *files;
	size_t file_count;
};

/*
 * Both return NULL, and an error that has the line, for a malformed patch. An empty one is valid.
 * `text` and `label` must outlive the result. A path of "-" is standard input.
 */
const struct patch *patch_parse(struct pool *pool, struct cg_text text, const char *label,
                                struct cg_error *error);
const struct patch *patch_read(struct pool *pool, const char *path, struct cg_error *error);

#endif
