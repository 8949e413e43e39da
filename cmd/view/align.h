/*
 * The source lines of two profiles, side by side. A patch says exactly which line became which.
 * Without one that is inferred, as unchanged lines keep their order, costs and callees.
 */
#ifndef VIEW_ALIGN_H
#define VIEW_ALIGN_H

#include "cli/cli.h"
#include "view/patch.h"

/* Read both profiles with these `detail_kinds` and `detail_by`, or with more. */
enum {
	ALIGN_KINDS = CG_BIT(CG_SELF) | CG_BIT(CG_CALL),
	ALIGN_BY = CG_BY_SOURCE_FILE | CG_BIT(CG_LINE)
};

/* What one function spends on a line: in its calls to one callee, or else itself. */
struct line_part {
	cg_function function, callee; /* as shown; the callee is CG_NONE for a self cost */
	uint32_t flags;               /* the graph's CG_REPEATED, CG_WRAPPED and CG_CAPPED */
	uint32_t detail[SIDES]; /* its first on that side, or CG_NONE: they follow the code's order */
	cg_cost calls[SIDES];
	const cg_cost *costs[SIDES]; /* for each event; zeros on a side that lacks it */
};

struct aligned_line {
	uint64_t line[SIDES];    /* 0 on a side that lacks the line; both for costs that have no line */
	uint64_t place;          /* line[AFTER], or the line of AFTER that a removed one stood before */
	const struct edit *edit; /* the patch's edit that holds it, or NULL */
	const cg_cost *self[SIDES]; /* for each event, summed over the parts */
	struct line_part *parts;    /* self costs first */
	size_t part_count;
};

struct aligned_file {
	cg_name name;                       /* AFTER's, if it has the file; after --rename-file */
	cg_name names[SIDES];               /* the same for each side; CG_NONE on one that lacks it */
	const struct patched_file *patched; /* or NULL */
	bool in_library;                    /* it is a system's, and so is in no patch */
	struct aligned_line *lines;         /* those with a cost or a call, in order; see align_file */
	size_t line_count;
	bool is_aligned;
};

struct alignment {
	bool has_lines[SIDES];      /* a baseline has none: its costs are in the rows for line 0 */
	struct aligned_file *files; /* all source files of both sides */
	size_t file_count;
};

/*
 * Pairs the files, and leaves their lines for align_file. The graphs are built on paired views and
 * outlive the result; functions that they hide are left out. `patch` may be NULL. Without it the
 * first event guides the alignment.
 */
struct alignment *alignment_new(struct pool *pool, struct cli *cli, const struct cg_graph *before,
                                const struct cg_graph *after, const struct patch *patch);
/* The file that has this name on either side, after --rename-file; or NULL. */
struct aligned_file *alignment_find(const struct alignment *alignment, cg_name name);
/* Fills in the file's lines, the first time, and returns it. Accepts NULL. */
const struct aligned_file *align_file(struct alignment *alignment, struct aligned_file *file);
/*
 * Does that for each file that has code of a function that is `wanted`, by cg_function. A huge file
 * gets only those functions' lines, until align_file is asked for it.
 */
void align_functions(struct alignment *alignment, const bool *wanted);

/* Whether a source or an object lies where compilers, distributions and package managers put them.
 */
bool is_system_path(struct cg_text path);

#endif
