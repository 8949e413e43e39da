/* From operands to the files that they stand for. */
#ifndef CLI_FILES_H
#define CLI_FILES_H

#include "cli/cli.h"

/* Of a file that is not whole yet. Reading a directory passes over these. */
#define OUTPUT_TEMPORARY_PREFIX ".cg-unfinished-"

struct file_list {
	struct cli_list paths;
	uint32_t flaws; /* as in struct cg_run */
};

/* Appends to a list that lies in the pool. */
void pool_append(struct pool *pool, struct cli_list *list, const char *item);
const char *path_in(struct pool *pool, const char *directory, const char *name);
/* The names in a directory, in order, but for those of unfinished output. */
bool list_directory(struct pool *pool, const char *directory, struct cli_list *names,
                    struct cg_error *error);
/* Whether Callgrind would give this name to a thread's file, beside an empty one named `stem`. */
bool is_thread_file(const char *name, const char *stem);
/*
 * Replaces each directory by the regular files in it, in order of name. Standard output is left out
 * of a directory, and so is `output`, which may be NULL.
 */
bool list_files(struct pool *pool, struct cli_list operands, const char *output,
                struct file_list *files, struct cg_error *error);

#endif
