/*
 * Source as rows: each line with its text and self cost, and under it the calls that it makes.
 * With a BEFORE, rows hold both sides' figures, and lines and calls that are gone have rows too.
 */
#ifndef VIEW_LISTING_H
#define VIEW_LISTING_H

#include "view/align.h"
#include "view/calls.h"
#include "view/source.h"

/* The details to read a profile with. Those that assembly needs will do too. */
enum { LISTING_KINDS = ALIGN_KINDS, LISTING_BY = ALIGN_BY };

enum row_kind {
	ROW_FILE,        /* heads a source's rows, and has their sum */
	ROW_LINE,        /* line 0 holds the costs that have no line */
	ROW_INSTRUCTION, /* in assembly, where a line has no costs and only heads its instructions */
	ROW_CALL,        /* from the line or instruction above */
	ROW_GAP          /* stands for what is left out */
};

/* What a row has on one side of a comparison. */
struct figures {
	const cg_cost *costs; /* self, or of a call inclusive; NULL if the side has none */
	cg_cost count;        /* of calls; or how often a jump was executed, 0 if that is unknown */
	uint32_t flags;       /* of a call, as from call_flags. With CALL_INFLATED, hide its costs */
	uint32_t cycle;       /* of the callee, for format_note */
};

struct listing_row {
	enum row_kind kind;
	struct source *source;
	uint64_t line;       /* of a line that is gone, its number in BEFORE */
	struct cg_text text; /* raw bytes of a line or an instruction; NULL bytes if not to be had */
	struct figures after, before; /* with no BEFORE, only the first */
	cg_function callee;           /* of a call, as shown */
	cg_function function;         /* that spends most on the line, if that has figures */
	bool gone, edited; /* a line that only BEFORE has; one that the patch adds or removes */

	uint64_t address; /* of an instruction */
	uint64_t target;  /* where a direct jump or call leads, or 0 */
	bool jumps;       /* the profile counted this jump */
	cg_cost taken;
};

struct listing {
	struct listing_row *rows;
	size_t count;
};

/* The profiles to list. BEFORE shares AFTER's names and events, and its view is paired with it. */
struct code {
	const struct sheet *after, *before; /* the latter may be NULL */
	struct alignment *alignment;        /* of BEFORE's lines with AFTER's */
	struct sources *sources;

	/* From code_index; for cmd/view alone */
	struct pool *pool;
	struct code_side {
		const struct sheet *sheet;
		struct code_file *files; /* by recorded cg_name */
		uint32_t *first, *next;  /* details, as a list for each shown function; made on demand */
		uint32_t function_count;
	} sides[SIDES];
	struct cg_table *moves; /* from BEFORE's file and line to its aligned_line */
};

/* Call it once, with the first four fields set. It reads no file. */
void code_index(struct pool *pool, struct code *code);

/*
 * One function, as shown: so under a folded view with its marks and clones. Each file that holds
 * code of it gives a ROW_FILE and its lines, the costliest file first. Lines of a source that
 * cannot be read have no text and no context. After the first call, time follows the function's
 * size.
 */
struct listing listing_of_function(struct pool *pool, struct code *code, cg_function function,
                                   uint64_t context);

/* AFTER's cost less BEFORE's, where NULL counts as 0. */
static inline cg_cost cost_change(const cg_cost *before, const cg_cost *after, size_t event)
{
	return (after ? after[event] : 0) - (before ? before[event] : 0);
}

/* The row's own costs on one side: NULL also for an inflated call. */
static inline const cg_cost *shown_costs(const struct figures *figures)
{
	return figures->flags & CALL_INFLATED ? NULL : figures->costs;
}

static inline bool makes_calls(struct listing listing, size_t row)
{
	return row + 1 < listing.count && listing.rows[row + 1].kind == ROW_CALL;
}

/* A row's cost in one event; with a BEFORE, its change. 0 for a call inflated on either side. */
cg_cost row_cost(const struct listing_row *row, size_t event);

/* Whole files, in two steps, since a report sums many more than it lists. */

struct line_sum {
	struct file_sum *file;
	uint64_t line;
	const struct aligned_line *gone; /* or NULL. If set, it stood just before `line` */
	cg_cost *self[SIDES];            /* NULL on a side where it has none */
	cg_function function;            /* that has its largest detail, as shown */
	cg_cost largest;
	struct line_sum *next; /* in its file, in no order */
	struct call_link *calls;
};

struct file_sum {
	struct source *source;
	const struct patched_file *patched; /* or NULL */
	cg_cost *self[SIDES];               /* NULL only for a BEFORE that there is not */
	struct line_sum *lines;
	size_t line_count;
	uint64_t last_line; /* that AFTER has */
	bool wanted;        /* some detail of it was DETAIL_WANTED */
};

struct file_sums {
	struct file_sum *items; /* by cost, or by the size of its change */
	size_t count;
};

enum detail_use { DETAIL_LEFT_OUT, DETAIL_SUMMED, DETAIL_WANTED };

struct detail_filter {
	enum detail_use (*use)(const struct sheet *side, const struct cg_record *detail, void *context);
	void *context;
};

struct file_sums sum_files(struct pool *pool, const struct code *code, struct detail_filter filter);
/* It has text if the source has been read. */
struct listing_row row_of_line(const struct line_sum *line);
/* Reads the source, and gives its ROW_FILE and lines: with a BEFORE, those near a change. */
struct listing listing_of_file(struct pool *pool, const struct code *code,
                               const struct file_sum *file, uint64_t context);

#endif
