/* What align.c, align_files.c and align_guess.c share. */
#ifndef VIEW_ALIGN_PARTS_H
#define VIEW_ALIGN_PARTS_H

#include "view/align.h"

struct aligner {
	struct alignment alignment; /* first, so that either pointer gives the other */
	struct pool *pool;
	struct cg_names *names;
	const struct cg_graph *graphs[SIDES];
	const cg_cost *zeros;
	bool trusts_patch; /* it names a file that ran, so the files that it omits did not change */

	const bool *only; /* by function: whose lines to align, while that is not everyone's */

	uint32_t name_count;                  /* above the name of every file */
	struct aligned_file **file_of[SIDES]; /* by name, after --rename-file */
	uint32_t *first_detail[SIDES];        /* by name: a list of details, that ends in CG_NONE */
	uint32_t *next_detail[SIDES];
};

/* One side's lines of a file, in order. Only that side of each is filled in. */
struct side_lines {
	struct aligned_line *lines;
	size_t count;
};

/* Makes a file of each name that has details, or of each pair of them. */
void pair_source_files(struct aligner *aligner, const struct patch *patch);
/* Edits that would turn BEFORE's lines into AFTER's. They have no text. */
struct patched_file guess_edits(struct pool *pool, const struct side_lines *sides);

#endif
