/* Where a tool writes a Callgrind file: standard output, or a file that appears whole or not at
 * all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "print/out.h"

struct output {
	struct cg_writer *writer;

	struct out *out;
	const char *path;
	bool force;
	char *temporary; /* NULL for standard output, a device or a pipe */
};

/* `path` may be NULL or "-". Without `force`, a file that exists is refused. */
struct output *output_open(const struct cg_names *names, const char *path, bool force,
                           bool spell_names);
/* Takes the result of a cg_write_* call. */
void output_check(bool written, const struct cg_error *error);
void output_commit(struct output *output);

#endif
