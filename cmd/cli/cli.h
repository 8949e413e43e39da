/*
 * What the tools share: options, diagnostics and selection. A function that takes a struct cg_error
 * neither prints nor exits, and nor do those that fold, rename and select, unless memory runs out.
 */
#ifndef CLI_H
#define CLI_H

#include <stdnoreturn.h>

#include "cli/pool.h"

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

enum { STATUS_OK, STATUS_LIMIT, STATUS_TROUBLE };

/* Diagnostics: diagnostics.c */

void cli_start_diagnostics(const char *tool, bool json);
/* `last_words` runs once before a failure is told, to spoil partial output or leave a screen. */
void cli_on_failure(void (*last_words)(void *context), void *context);
noreturn void cli_fail(const struct cg_error *error);
/* Only fills in the error, for a view to hand to its caller. Returns false. */
__attribute__((format(printf, 5, 6))) bool cli_error(struct cg_error *error,
                                                     enum cg_error_kind kind, const char *file,
                                                     uint64_t line, const char *format, ...);
/* `file` may be NULL and `line` 0. */
__attribute__((format(printf, 4, 5))) noreturn void
cli_fail_at(enum cg_error_kind kind, const char *file, uint64_t line, const char *format, ...);
/* An io error from errno. */
noreturn void cli_fail_errno(const char *file);
/* The command line is wrong, or asks for what the input lacks. */
__attribute__((format(printf, 1, 2))) noreturn void cli_fail_usage(const char *format, ...);
/* Until it is called with NULL, usage errors are put down to this line of a file of options. */
void cli_locate(const char *file, uint64_t line);
/* Prints an error, and goes on. */
void cli_report(const struct cg_error *error);
void cli_warn(const struct cg_error *warning);
__attribute__((format(printf, 1, 2))) void cli_note(const char *format, ...);
/* Shows a line on a terminal, until the next one, a diagnostic, or NULL takes it away. */
void cli_status(const char *text);
/* Shows progress on a terminal, once a read has lasted a second. A NULL input takes it away. */
void cli_progress(const char *input, uint64_t bytes);

/* Memory: memory.c. The tools leave what they allocate to the end of the process. */

noreturn void cli_fail_memory(void);
/* These pass on a result of the library, unless it says that memory ran out. */
__attribute__((returns_nonnull)) void *cli_need(void *pointer);
uint32_t cli_need_number(uint32_t number);
/* Zeroed, and not NULL for a count of 0. */
__attribute__((returns_nonnull)) void *cli_allocate(size_t count, size_t size);
/* Returns an array with room for item number `count`, given one that grew by this call alone. */
__attribute__((returns_nonnull)) void *cli_grow(void *items, size_t count, size_t size);
/* Returns an array of `*count` items that reaches `index`; the new ones are zeros. */
__attribute__((returns_nonnull)) void *cli_cover(void *items, size_t *count, size_t index,
                                                 size_t size);
__attribute__((format(printf, 1, 2), returns_nonnull)) char *cli_format(const char *format, ...);

/* Options: options.c */

struct cli_list {
	const char **items;
	size_t count;
};

void cli_append(struct cli_list *list, const char *item);

/* One of flag, value and list is set. A table ends with an option that has no name. */
struct cli_option {
	const char *name;
	char letter;
	const char *argument;
	const char *help;
	bool *flag;
	const char **value;
	struct cli_list *list;
	const char *implied; /* lets the argument be left out: --auto and -a then mean --auto=IMPLIED */
};

/* Groups of shared options. A tool's own option takes the place of a shared one of its name. */
enum {
	CLI_JSON = 1,
	CLI_HEX = 2,
	CLI_READS = 4,    /* --partial, --jobs, --event, --part, --thread and --process */
	CLI_FILTERS = 8,  /* --function, --exclude-function and the like */
	CLI_RENAMES = 16, /* --rename-function and the like */
	CLI_FOLD = 32,
	CLI_PROFILE = CLI_READS | CLI_FILTERS | CLI_RENAMES | CLI_FOLD,
	CLI_LAYOUT = 64, /* --aligned and --color */
	CLI_BEFORE = 128,
	CLI_PATCH = 256,
	CLI_INCLUDE = 512,
	/* These add no option, and say what the operands are. */
	CLI_NO_STDIN = 1024, /* at least one is needed */
	CLI_COMMAND = 2048   /* they are a command, so the options end at the first */
};

struct cli_tool {
	const char *name;
	const char *operands; /* as in the usage line */
	const char *summary;
	const char *examples; /* whole lines */
	uint32_t shared;
	const struct cli_option *options;
};

enum cli_field { CLI_OBJECT, CLI_FILE, CLI_FUNCTION, CLI_FIELDS };

enum cli_color { CLI_COLOR_AUTO, CLI_COLOR_ALWAYS, CLI_COLOR_NEVER };

struct cli {
	struct cg_names *names;
	struct cli_list operands; /* just "-" when none is given */
	bool json, hex, fold, aligned;
	enum cli_color color;
	const char *before, *patch; /* or NULL */
	struct cli_list includes;
	const char *output; /* a file that is never read as part of a directory; or NULL */
	const char *events; /* every --event, joined by commas; or NULL */
	struct cg_reader_options reading;
	struct cli_list selects[CLI_FIELDS], excludes[CLI_FIELDS], renames[CLI_FIELDS];
	bool stdin_taken;
	struct cli_filter *filter;
	struct cli_renamer *renamer;
};

/* Handles --help, --version and mistakes by itself. */
void cli_parse(struct cli *cli, const struct cli_tool *tool, int argc, char **argv);
/* Fills in a struct cli from options that are not the command line. argv[0] is passed over. */
void cli_parse_words(struct cli *cli, const struct cli_tool *tool, int argc, char **argv);
/*
 * Gives a copy of a struct cli names, rules and caches of its own, which go with the pool. A suite
 * does this for each benchmark, after changing the copy's options; copies can work on different
 * threads. The two sides of a comparison share one. It fails only on a bad rename rule.
 */
bool cli_renew(struct cli *cli, struct pool *pool, struct cg_error *error);

/* Arguments of options: arguments.c. Those that take the option's name exit on a mistake. */

uint64_t cli_number(const char *option, const char *text, uint64_t least, uint64_t most);
/* The argument of --top: a number, or SIZE_MAX for all. NULL gives `otherwise`. */
size_t cli_top(const char *text, size_t otherwise);
/* The place of `text` in a list that ends with NULL. */
size_t cli_choice(const char *option, const char *text, const char *const *choices);

/* An exact fraction: 2.5% is 25 / 1000. */
struct cli_share {
	cg_cost numerator, denominator;
};

/* Reads a percentage such as 2, 0.5 or 0.5%. */
bool cli_parse_percent(const char *text, struct cli_share *share);
struct cli_share cli_percent(const char *option, const char *text);
/* The same, from 0 to 100. */
struct cli_share cli_threshold(const char *option, const char *text);
/* Negative, 0 or positive as `part` is under, at or over that share of |whole|. Exact. */
int cli_compare_share(cg_cost part, struct cli_share share, cg_cost whole);

/* Folding and renaming: rename.c */

/* Part of cli_renew. */
bool cli_compile_renames(struct cli *cli, struct pool *pool, struct cg_error *error);
/* Whether --fold or a --rename option was given. */
bool cli_renames(const struct cli *cli);
/* By the --rename rules alone. */
cg_name cli_shown_name(struct cli *cli, enum cli_field field, cg_name name);
/* Folded and renamed, for a stream. CG_NO_MARKS is for a stack node, which stays one. */
cg_function cli_shown_function(struct cli *cli, cg_function function, enum cg_marks marks);
/* The function's identity; with `stacks`, less the mark of a stack node. */
struct cg_identity cli_unstacked(struct cli *cli, cg_function function, bool stacks);
/* The function `shown`, with the mark of the stack node `node` added to its name. */
cg_function cli_restacked(struct cli *cli, cg_function shown, cg_function node);
/* Folds and renames a view as the options ask. Filters play no part in it. */
void cli_adjust_view(struct cli *cli, const struct cg_profile *profile, cg_function *view);
/* cg_profile_view, so adjusted. The caller frees it. */
cg_function *cli_view(struct cli *cli, const struct cg_profile *profile);

/*
 * Selection: filter.c. Patterns apply to names as they are shown. A path also matches by its last
 * component. A function also matches without its marks, once folded, and without its parameters:
 * f selects f'2, f.cold, f(int) and void f<int>(int).
 */

/* Part of cli_renew. */
void cli_start_filter(struct cli *cli, struct pool *pool);
bool cli_has_selects(const struct cli *cli);
bool cli_has_excludes(const struct cli *cli);
/* Whether each field matches one of its selecting patterns, if it has any. */
bool cli_selects(struct cli *cli, struct cg_identity identity);
bool cli_excludes(struct cli *cli, struct cg_identity identity);
/* Selected, and not excluded. */
bool cli_keeps(struct cli *cli, struct cg_identity identity);
/* Fails if a selecting pattern matched nothing that it was asked about. */
bool cli_patterns_matched(const struct cli *cli, struct cg_error *error);
/* The same, but it exits. */
void cli_check_patterns(const struct cli *cli);

/* For options such as --root, whose name is `option`. These fail if no node matches. */

/* Sets chosen[node] for each node that the pattern selects. */
bool cli_choose_nodes(const struct cg_graph *graph, const char *option, const char *pattern,
                      bool *chosen, struct cg_error *error);
/*
 * The one node that matches most closely, of those that --file and the like select: f, rather than
 * f'2 or f(int). A tie fails too. Failure gives CG_NONE.
 */
uint32_t cli_choose_node(struct cli *cli, const struct cg_graph *graph, const char *option,
                         const char *pattern, struct cg_error *error);

/* Sorting: sort.c */

struct cli_ranked {
	cg_cost cost;
	uint32_t item;
	cg_name name;
};

/* Orders by cost, largest first; then by name; then by `tie`, which is given two items. */
void cli_rank(struct cli_ranked *rows, size_t count, const struct cg_names *names,
              int (*tie)(uint32_t a, uint32_t b, void *context), void *context);

#endif
