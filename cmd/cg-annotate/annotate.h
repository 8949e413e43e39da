#ifndef ANNOTATE_H
#define ANNOTATE_H

#include <sys/stat.h>

#include "report/sheet.h"

/* One item of --sort. */
struct sort_key {
	char *name;
	struct cli_share threshold;
	size_t event;
};

/* A directory under which sources may be read. */
struct root {
	char *real;
	bool included; /* by -I, and not for being the current one */
};

/* From best to worst. */
enum source_status {
	SOURCE_FOUND,
	SOURCE_OUTSIDE, /* every root */
	SOURCE_UNREADABLE,
	SOURCE_MISSING,
	SOURCE_UNNAMED /* the code has no debug information */
};

struct line {
	uint64_t number; /* 0 where the profile gives none */
	cg_cost *self;   /* NULL if it only makes calls */
	struct call *calls;
	size_t call_count;
};

struct source {
	cg_name name;        /* as first recorded */
	const char *tidy;    /* the name less . and .. components; NULL if it is no path */
	const char *operand; /* by which the user asked for it, or NULL */
	bool chosen;
	cg_cost *self;
	struct line *lines; /* of a chosen one, by number */
	size_t line_count;

	enum source_status status;
	char *path;      /* the real one, if found or outside */
	size_t likeness; /* how many components of the name the path ends with */
	bool shared;     /* another source is as likely to be this file */
	struct stat file;
	const char *problem; /* why it is unreadable */
};

struct text {
	char *bytes; /* to free */
	size_t size, line_count;
};

struct report {
	struct sheet sheet;
	bool inclusive, automatic, sides[DIRECTIONS];
	uint64_t context, top;
	struct sort_key *keys;
	size_t key_count;
	struct cli_list profiles, operands; /* the latter are sources */
	struct cli_list others;             /* events that were recorded but not read */
	struct root *roots;
	size_t root_count;
	bool dated;
	struct timespec recorded; /* when the oldest profile was written */

	cg_cost total[CG_MAX_EVENTS]; /* of what the filters leave */
	cg_cost *self;                /* likewise, by node */
	struct cli_ranked *functions;
	size_t function_count, shown_count;
	bool *shown;        /* by node */
	struct calls calls; /* of the functions shown, under --tree */
	struct neighbours neighbours[DIRECTIONS];

	struct source *sources;
	size_t source_count;
	uint32_t *source_of;       /* by the profile's cg_name, plus one */
	struct cli_ranked *chosen; /* sources, by cost */
	size_t chosen_count;
};

static inline struct source *chosen_source(const struct report *report, size_t place)
{
	return &report->sources[report->chosen[place].item];
}

static inline const cg_cost *kept_self(const struct report *report, uint32_t node)
{
	return report->self + node * report->sheet.graph->profile->event_count;
}

static inline bool filters_files(const struct cli *cli)
{
	return cli->selects[CLI_FILE].count + cli->excludes[CLI_FILE].count > 0;
}

/* events.c */
void parse_sort(struct report *report, const char *sort, const char *threshold);
/* Reads the profiles, with the events to show and then those that only sort. */
void load(struct report *report, const char *show);

/* functions.c */
/* Whether the filters leave this record, whose source file stands in for its function's. */
bool keeps_detail(const struct report *report, const struct cg_record *detail);
void list_functions(struct report *report);

/* sources.c */
void list_sources(struct report *report);

/* paths.c */
/* Without . and, where it can be, .. components. */
char *tidy_path(const char *path);
/* How many components two paths end with alike. */
size_t common_ending(const char *a, const char *b);
/* The rest of a path that lies under the directory, or NULL. Both are real paths. */
const char *path_under(const char *path, const char *directory);
char *shell_word(const char *text);

/* locate.c */
void find_roots(struct report *report, struct cli_list includes);
void locate_sources(struct report *report);
/* The directories that -I must name for the sources outside to be shown. */
struct cli_list wanted_includes(const struct report *report);
/* The path of a source that was found: from the current directory, if it is under that. */
const char *shown_path(const struct report *report, const struct source *source);

/* text.c */
void date_profiles(struct report *report);
bool is_newer(const struct report *report, const struct source *source);
/* Empty unless the source is found; and if it cannot be read, its status changes. */
struct text read_text(struct source *source);
/* Whether the profile has lines past the end of the text. */
bool is_short(const struct source *source, const struct text *text);

/* Visits the lines with costs and their context, in order. */
struct excerpt {
	const struct source *source;
	const struct text *text;
	uint64_t context;
	size_t next;           /* of the source's lines */
	size_t passed, offset; /* lines and bytes of the text */

	bool after_gap;
	uint64_t number;
	const struct line *line; /* NULL for context */
	struct cg_text code;     /* with NULL bytes where the text has no such line */
};

bool next_line(struct excerpt *excerpt);

/* listing.c, print.c and json.c */
void print_listing(const struct report *report, const struct source *source,
                   const struct text *text);
void print_report(const struct report *report);
void print_json(const struct report *report);

#endif
