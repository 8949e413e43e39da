/* Two sides become a comparison, limits judge it, and one of three reports shows it. */
#ifndef DIFF_H
#define DIFF_H

#include "print/out.h"

enum { BEFORE, AFTER, SIDES };

/* A number of events, or a share of some cost. */
struct amount {
	const char *text;
	bool is_share;
	struct cli_share share;
	cg_cost count;
};

struct limit {
	const char *event; /* as for --event; NULL if none was named */
	struct amount amount;
	bool each; /* on each function, not on the total */
};

struct request {
	struct cli *cli;
	bool exact, all;
	const char *root;
	struct limit *limits;
	size_t limit_count;
	struct amount floor;
	size_t top; /* lines of each table; 0 fits the screen */
};

/* One limit, held against one event. */
struct check {
	const struct limit *limit;
	size_t event;
	size_t breaches; /* the functions over it, or 1 for the total */
};

struct row {
	cg_function function; /* in the row of an object, only the object is set */
	uint8_t sides;
	bool exceeds;
	const cg_cost *before, *after;
};

struct site {
	cg_name file;
	uint64_t line;
	cg_cost calls, cost;
};

struct cause {
	const struct cg_cause *change;
	struct site *sites; /* in AFTER, by file and line */
	size_t site_count;
};

struct comparison {
	struct cg_names *names;
	size_t event_count;
	const cg_name *events;
	size_t lead; /* the event that orders rows and causes */

	cg_function root;        /* or CG_NONE */
	cg_cost *total[SIDES];   /* of the root, if there is one */
	cg_cost *outside[SIDES]; /* the root */

	struct check *checks;
	size_t check_count;
	bool failed;

	struct row *rows, *objects;
	size_t row_count, object_count;
	struct cause *causes;
	size_t cause_count;
	struct cli_list notes;
	struct cg_table *path_ends; /* the end of a path to its file, or CG_NONE if several have it */
};

struct side {
	const char *path;
	struct cg_profile *profile;
	cg_function *view;
	struct cg_graph *graph;

	bool counted;          /* some recorded event is not 0 */
	bool dumps_at_fork;    /* Callgrind ran with --dump-before=fork */
	bool forked;           /* two processes ran one command */
	struct cg_table *pids; /* the name of a command to that of its first pid */
	struct cg_names *names;
};

struct benchmark {
	const char *name;
	uint8_t sides;
	struct comparison *comparison; /* if it is on both sides */
};

struct suite {
	struct benchmark *benchmarks; /* those that failed come first */
	size_t count, compared, failed;
};

static inline cg_cost row_change(const struct row *row, size_t event)
{
	return row->after[event] - row->before[event];
}

static inline const char *event_name(const struct comparison *comparison, size_t event)
{
	return cg_name_text(comparison->names, comparison->events[event]).bytes;
}

/* limits.c */
struct amount parse_amount(const char *option, const char *text);
void add_limits(struct request *request, struct cli_list texts, bool each);
/* The list of events to read from BEFORE. */
const char *events_to_read(const struct request *request);
/* The list that reads the same events from AFTER. */
const char *same_events(const char *list, const struct cg_profile *before);
/* `in_scope` says, by function as shown, which ones --limit-each looks at; NULL means all. */
void check_limits(const struct request *request, struct comparison *comparison,
                  const bool *in_scope);

/* compare.c */
struct comparison *compare(const struct request *request, const char *before, const char *after);

/* paths.c */
void note_files(struct comparison *comparison, const struct cg_diff *diff);
struct cg_text short_path(const struct comparison *comparison, cg_name file);

/* root.c. Sets the root and its costs, and returns which functions it reaches. */
bool *measure_root(const struct request *request, struct comparison *comparison,
                   const struct side *sides);

/* causes.c */
void find_causes(const struct request *request, struct comparison *comparison,
                 const struct side *sides);

/* notes.c. `context` is a struct side. */
void watch_part(void *context, const struct cg_part *part);
void add_notes(const struct request *request, struct comparison *comparison,
               const struct side *sides);

/* suite.c */
struct suite compare_suite(const struct request *request, const char *before, const char *after);

/* text.c, markdown.c and json.c */
void print_text(const struct request *request, const struct comparison *, struct out *out);
void print_suite_text(const struct request *request, const struct suite *suite, struct out *out);
void print_markdown(const struct request *request, const struct comparison *, struct out *out);
void print_suite_markdown(const struct request *request, const struct suite *, struct out *out);
void print_json(const struct comparison *comparison, struct out *out);
void print_suite_json(const struct suite *suite, struct out *out);

#endif
