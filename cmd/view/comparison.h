/* Two sides become a comparison, and limits judge it. report/comparison.h prints it. */
#ifndef VIEW_COMPARISON_H
#define VIEW_COMPARISON_H

#include "cli/paths.h"
#include "view/limits.h"
#include "view/sides.h"

struct comparison_request {
	struct cli *cli;  /* events, filters, renames and -I */
	const char *root; /* or NULL */
	struct limits limits;
	const struct patch *patch; /* or NULL */
	bool exact;
	bool all;      /* also list the rows that did not change */
	bool by_line;  /* make the rows source lines */
	bool has_lead; /* unless a limit is exceeded, order by `lead`, and not by the first change */
	size_t lead;
	size_t sited_causes; /* find sites for only so many causes of each sign; 0 for all */
};

/* The options that cg-diff and cg-gate share, as they were given. */
struct comparison_options {
	struct cli_list limits[LIMIT_KINDS];
	const char *floor, *root, *by;
	bool all, exact;
};

enum { COMPARISON_OPTIONS = 9 };

/* Fills the start of a table of options. */
void comparison_option_table(struct comparison_options *options,
                             struct cli_option table[COMPARISON_OPTIONS]);
/* Checks the options and makes the request. A limit turns --partial off. */
bool comparison_settle(struct comparison_request *request, struct cli *cli, struct pool *pool,
                       const struct comparison_options *options, struct cg_error *error);

/* One limit, held against one event. */
struct check {
	const struct limit *limit;
	size_t event;
	size_t breaches; /* the functions over it, or 1 for the total */
};

struct change_row {
	cg_function function; /* in the row of an object, only the object is set */
	uint8_t sides;        /* CG_BEFORE, CG_AFTER or both */
	bool exceeds;
	const cg_cost *before, *after;
};

struct comparison {
	struct pool *pool;
	struct comparison_request request;
	struct sides *sides;
	struct cg_names *names;
	size_t event_count;
	const cg_name *events;
	size_t lead; /* the event that orders rows and causes */

	cg_function root;        /* or CG_NONE */
	bool *reached;           /* by function as shown: what the root leads to; or NULL */
	bool root_has_threads;   /* its cost includes that of the threads, since it starts some */
	cg_cost *total[SIDES];   /* of the root, if there is one */
	cg_cost *outside[SIDES]; /* the root */

	struct check *checks;
	size_t check_count;
	bool failed;
	bool improved; /* a total fell by more than its limit lets it rise */

	struct change_row *rows, *objects; /* the largest change first */
	size_t row_count, object_count;
	struct causes *causes;
	cg_cost machine_change; /* in the lead event, if libraries or processors explain much; or 0 */
	struct cli_list notes;
	struct path_endings *endings;
};

/*
 * Each side is a file, a directory or "-". The result lies in the pool, with both profiles. With a
 * limit set, sides that cannot be compared are an error. A suite gives each benchmark a pool of its
 * own, and a struct cli from cli_renew.
 */
struct comparison *comparison_new(struct pool *pool, const struct comparison_request *request,
                                  const char *before, const char *after, struct cg_error *error);
/* Its two halves. Sides from elsewhere need the limits' events, and lines for causes' sites. */
struct sides *comparison_load(struct pool *pool, const struct comparison_request *request,
                              struct cli_list before, struct cli_list after,
                              struct cg_error *error);
struct comparison *comparison_of(struct pool *pool, const struct comparison_request *request,
                                 struct sides *sides, struct cg_error *error);

/* The widest range of an event's total over a side's repeated runs; negative if none is known. */
cg_cost spread_of(const struct comparison *comparison, size_t event);

/* A file by its last component, or by more where two files would look alike. */
static inline struct cg_text short_path(const struct comparison *comparison, cg_name file)
{
	return path_ending(comparison->endings, file);
}

static inline cg_cost row_change(const struct change_row *row, size_t event)
{
	return row->after[event] - row->before[event];
}

static inline const char *event_name(const struct comparison *comparison, size_t event)
{
	return cg_name_text(comparison->names, comparison->events[event]).bytes;
}

#endif
