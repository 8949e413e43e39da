/* Paths as text, beyond what cg.h has. Nothing here touches a file. */
#ifndef CLI_PATHS_H
#define CLI_PATHS_H

#include "cli/pool.h"

/* Without . and doubled slashes, and with each .. taken out that has a directory before it. */
char *path_tidy(struct pool *pool, const char *path);
/* What follows the directory in a path that lies under it, or NULL. Both are tidy. */
const char *path_inside(const char *path, const char *directory);

/* A set of paths, each shown by as few of its last components as tell it from the others. */
struct path_endings;

struct path_endings *path_endings_new(struct pool *pool, struct cg_names *names);
void path_endings_add(struct path_endings *endings, cg_name path);
/* util.c, or net/util.c if there is a disk/util.c too. The path need not be in the set. */
struct cg_text path_ending(const struct path_endings *endings, cg_name path);

#endif
