#ifndef ANNOTATE_H
#define ANNOTATE_H

#include "report/prose.h"
#include "report/sheet.h"
#include "view/assembly.h"

/* Stands for the text of a line that is gone, where no patch gives it. */
#define ABSENT_LINE "(ran only before)"
#define PERF_WITH_LINES "perf script -F +srcline --full-source-path | cg-import"

/* One item of --sort. */
struct sort_key {
	const char *name; /* NULL for an event that sorts because it is shown */
	struct cli_share threshold;
	size_t event;
};

/* One profile, and what the filters leave of it. */
struct selection {
	struct sheet sheet;
	cg_cost total[CG_MAX_EVENTS];
	cg_cost *self; /* by node */
	bool *kept;    /* by node */
	bool *listed;  /* by node */
};

/* A function's node on each side, or CG_NONE. */
struct function {
	uint32_t nodes[SIDES];
};

struct report {
	struct cli *cli;
	struct pool *pool;
	struct out *out;

	/* Options */
	bool inclusive, automatic, percents, assembly, tree[DIRECTIONS];
	uint64_t context;
	size_t top, top_lines;
	struct sort_key *keys;
	size_t key_count;
	struct cli_list profiles, sources, binaries;

	/* From load */
	struct selection sides[SIDES];
	struct code code;
	struct cli_list unshown_events;

	/* From list_functions */
	struct function *functions;
	struct cli_ranked *ranked; /* functions, of which the first `listed_count` are listed */
	size_t function_count, listed_count;
	struct calls calls; /* of the listed functions, under --tree */
	struct neighbours neighbours[DIRECTIONS];

	/* From list_code */
	struct file_sums files;       /* those to annotate */
	struct listing hottest;       /* lines */
	size_t line_count;            /* that they were picked from */
	cg_cost *lineless[SIDES];     /* the cost that has no line */
	struct path_endings *endings; /* of all sources */
	struct listing *instructions; /* of each listed function, under --asm */
};

static inline const struct function *listed_function(const struct report *report, size_t place)
{
	return &report->functions[report->ranked[place].item];
}

static inline bool filters_files(const struct cli *cli)
{
	return cli->selects[CLI_FILE].count + cli->excludes[CLI_FILE].count > 0;
}

static inline bool has_filters(const struct cli *cli)
{
	return cli_has_selects(cli) || cli_has_excludes(cli);
}

/* load.c */
void parse_sort(struct report *report, const char *sort, const char *threshold);
/* Reads the profiles, with the events to show and then those that only sort. */
void load(struct report *report, const char *show);

/* functions.c */
/* Whether the filters leave this record, whose source file stands in for its function's. */
bool keeps_detail(const struct sheet *sheet, const struct cg_record *detail);
/* The function as shown. */
cg_function function_id(const struct report *report, const struct function *function);
/* Its inclusive cost, or what the filters leave of its self cost. NULL on a side that lacks it. */
const cg_cost *function_costs(const struct report *report, const struct function *function,
                              size_t side, bool inclusive);
void list_functions(struct report *report);

/* sources.c */
void list_code(struct report *report);
/* An import has lines only if perf script was asked for them, whatever the binary holds. */
bool is_import_without_lines(const struct report *report);
/* Whether a file's lines can be listed. One that the patch deletes needs no text. */
bool is_listable(const struct file_sum *file);
/* The directories that -I must name for the sources outside to be shown. */
struct cli_list wanted_includes(const struct report *report);

/* rows.c */
void print_rows(const struct report *report, struct listing listing);
/* Such as lvm.c:1234. To be freed. */
char *place_of(const struct report *report, const struct listing_row *row);
/* With a BEFORE, two columns that say whether a line is gone or edited. */
const char *mark_of(const struct report *report, const struct listing_row *row);

/* print_code.c */
void warn_of_newer(const struct report *report);
void print_sources(const struct report *report);
void print_assembly(const struct report *report);

/* print.c */
/* Such as "1,200 Ir (5.00%), 30 Dr (2.50%)"; with a BEFORE, the change. */
const char *format_costs(const struct report *report, const cg_cost *before, const cg_cost *after);
/* A bold label, padded unless it ends in a colon, and text that is wrapped to fit. */
void print_labelled(struct out *out, const char *label, const char *text);
void print_report(const struct report *report);

/* json.c */
void print_json(const struct report *report);

#endif
