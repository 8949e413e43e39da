/*
 * libcg reads, sums, compares and writes Callgrind profiles. See libcg(3).
 *
 * The library has no global state, never prints and never exits. A function that takes a
 * struct cg_error reports failure by false or NULL and fills it in. One that takes none can only
 * run out of memory, and then returns NULL or CG_NONE. Every *_free function accepts NULL.
 */
#ifndef CG_H
#define CG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CG_VERSION "0.2.0"

/* No such name, function, row, node or cycle. */
#define CG_NONE UINT32_MAX

/* Input past one of these limits is refused with CG_ERROR_RESOURCE. */
#define CG_MAX_LINE ((size_t)4 << 20)
#define CG_MAX_NAME ((size_t)2 << 20)
#define CG_MAX_NAME_BYTES ((size_t)2 << 30)    /* all distinct names together */
#define CG_MAX_HEADER_BYTES ((size_t)16 << 20) /* the headers of one part */
#define CG_MAX_EVENTS 256

/* Numbers */

/* A cost, a count or a sum of them. Each input number is within +-(2^64-1), so sums are exact. */
__extension__ typedef __int128 cg_cost;

#define CG_NUMBER_SIZE 48

/* Writes the value in decimal, with a NUL, and returns its length. */
size_t cg_format_cost(char text[CG_NUMBER_SIZE], cg_cost value);

/* Writes 100 * part / |whole| with two decimals, rounded half away from 0. whole is not 0. */
size_t cg_format_percent(char text[CG_NUMBER_SIZE], cg_cost part, cg_cost whole);

/* value * numerator / denominator, rounded toward 0. The product may pass 128 bits. */
cg_cost cg_scale(cg_cost value, cg_cost numerator, cg_cost denominator);

static inline cg_cost cg_magnitude(cg_cost value)
{
	return value < 0 ? -value : value;
}

/* Adds `count` costs to as many sums. */
static inline void cg_add_costs(cg_cost *sums, const cg_cost *costs, size_t count)
{
	for (size_t i = 0; i < count; i++)
		sums[i] += costs[i];
}

/* Errors */

enum cg_error_kind {
	CG_ERROR_SYNTAX,
	CG_ERROR_UNSUPPORTED,
	CG_ERROR_RESOURCE,
	CG_ERROR_TRUNCATED,
	CG_ERROR_IO,
	CG_ERROR_USAGE /* never from the library: for a caller to report its user's mistakes */
};

struct cg_error {
	enum cg_error_kind kind;
	const char *file;   /* the input's label as the caller gave it, or NULL */
	uint64_t line;      /* from 1; 0 when no line is to blame */
	bool partial_helps; /* the `partial` option would make this a warning */
	char message[1024]; /* may quote bytes of the input */
};

const char *cg_error_kind_name(enum cg_error_kind kind);

/* Tables: rows of fixed size, found by key and numbered from 0 in order of first use. */

struct cg_table;

/* Keys are compared as bytes, so they must hold no padding. Values start as zeros. */
struct cg_table *cg_table_new(size_t key_size, size_t value_size);
void cg_table_free(struct cg_table *table);
uint32_t cg_table_count(const struct cg_table *table);
uint32_t cg_table_find(const struct cg_table *table, const void *key);
/* Finds or makes the key's row. Making one can move the others. */
uint32_t cg_table_add(struct cg_table *table, const void *key);
/* Keys lie in one array, and values in another. */
const void *cg_table_key(const struct cg_table *table, uint32_t row);
void *cg_table_value(const struct cg_table *table, uint32_t row);

/* Text */

/* Any bytes. Names and headers that the library hands out are also followed by a NUL. */
struct cg_text {
	const char *bytes;
	size_t size;
};

struct cg_text cg_text_of(const char *string);
bool cg_text_is(struct cg_text text, const char *string);
bool cg_text_starts(struct cg_text text, const char *prefix);
bool cg_text_ends(struct cg_text text, const char *suffix);
/* Where the piece first occurs, or NULL. */
const char *cg_text_find(struct cg_text text, const char *piece);
/* Without outer blanks, tabs and carriage returns. */
struct cg_text cg_text_trim(struct cg_text text);
/* Orders by unsigned bytes. */
int cg_text_compare(struct cg_text a, struct cg_text b);
/* False unless the text is a decimal number below 2^64. */
bool cg_parse_count(struct cg_text text, uint64_t *count);

/* Each of these removes from `rest` what it takes, and leaves it alone if that is not there. */
bool cg_take_prefix(struct cg_text *rest, const char *prefix);
bool cg_take_suffix(struct cg_text *rest, const char *suffix);
/* The next run of non-blanks, which is empty at the end. It also trims `rest`. */
struct cg_text cg_take_word(struct cg_text *rest);
/* Up to the separator, which is dropped, or else all. */
struct cg_text cg_take_until(struct cg_text *rest, char separator);

static inline struct cg_text cg_text_from(struct cg_text text, size_t offset)
{
	return (struct cg_text){text.bytes + offset, text.size - offset};
}

static inline struct cg_text cg_text_between(const char *start, const char *end)
{
	return (struct cg_text){start, (size_t)(end - start)};
}

static inline bool cg_is_blank(char c)
{
	return c == ' ' || c == '\t' || c == '\r';
}

static inline bool cg_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

/* In lower case, as addresses and hashes are written. */
static inline bool cg_is_hex(char c)
{
	return cg_is_digit(c) || (c >= 'a' && c <= 'f');
}

static inline size_t cg_count_leading(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[size]))
		size++;
	return size;
}

static inline size_t cg_count_trailing(struct cg_text text, bool (*accepts)(char))
{
	size_t size = 0;

	while (size < text.size && accepts(text.bytes[text.size - 1 - size]))
		size++;
	return size;
}

/* False for an empty text. */
static inline bool cg_consists_of(struct cg_text text, bool (*accepts)(char))
{
	return text.size > 0 && cg_count_leading(text, accepts) == text.size;
}

/* Paths. Profiles come from Windows too, so a backslash separates components as a slash does. */

struct cg_text cg_base_name(struct cg_text path);
/* All before the base name, with its last separator. */
struct cg_text cg_directory_of(struct cg_text path);
/* The last `count` components, or all of a path that has no more. */
struct cg_text cg_path_ending(struct cg_text path, size_t count);
/* How many of their last components two paths share. */
size_t cg_common_ending(struct cg_text a, struct cg_text b);

/* Names and functions: each is stored once, and known by a small number. */

typedef uint32_t cg_name; /* 0 is the empty name */
typedef uint32_t cg_function;

struct cg_identity {
	cg_name object, file, name;
};

struct cg_names;

struct cg_names *cg_names_new(void);
void cg_names_free(struct cg_names *names);
uint32_t cg_name_count(const struct cg_names *names);
/* Also CG_NONE past CG_MAX_NAME or CG_MAX_NAME_BYTES. */
cg_name cg_name_add(struct cg_names *names, struct cg_text text);
/* The text lasts as long as `names`. */
struct cg_text cg_name_text(const struct cg_names *names, cg_name name);
int cg_name_compare(const struct cg_names *names, cg_name a, cg_name b);

uint32_t cg_function_count(const struct cg_names *names);
cg_function cg_function_add(struct cg_names *names, struct cg_identity identity);
struct cg_identity cg_function_identity(const struct cg_names *names, cg_function function);
struct cg_text cg_function_name(const struct cg_names *names, cg_function function);
/* Orders by name, then file, then object. */
int cg_function_compare(const struct cg_names *names, cg_function a, cg_function b);

/* Folding */

/* The name less recursion and caller marks, clone suffixes, hashes, lambda numbers and versions. */
cg_name cg_fold_name(struct cg_names *names, cg_name name);

/* Which apostrophes in a producer's names can start a mark. */
enum cg_marks {
	CG_NO_MARKS,    /* as in a tree of stacks, once cg_unstacked has been applied */
	CG_DEPTH_MARKS, /* those before a number: f'2 */
	CG_ANY_MARKS    /* also those before a caller: f'main */
};

/* By a creator: header. Only Callgrind, or a producer that does not say, writes callers. */
enum cg_marks cg_marks_of(struct cg_text creator);
/* cg_fold_name, for a name that has only these marks. */
cg_name cg_fold_marked(struct cg_names *names, cg_name name, enum cg_marks marks);

/* The name less Callgrind's recursion and caller marks only. No NUL need follow. */
struct cg_text cg_symbol(struct cg_text name);
/* Whether Callgrind marked this as an activation inside another of the same symbol: f'2. */
bool cg_is_reentry(struct cg_text name);
/* Whether this is the part of a function that the compiler moved out of line: f.cold. */
bool cg_is_cold(struct cg_text name);
/* A symbol less its return type and parameters: f<int> for void f<int>(int) const. No NUL follows.
 */
struct cg_text cg_bare_name(struct cg_text symbol);
/* A bare name less its own template arguments: f for f<int>. No NUL follows. */
struct cg_text cg_template_name(struct cg_text name);

/*
 * Streams: the bytes of a descriptor, out of gzip or zstd if they are in it. Every member or frame
 * is read and its checksum tested. Only zeros may follow the last.
 */

/* A zstd frame that needs a longer window is refused with CG_ERROR_RESOURCE. */
#define CG_MAX_ZSTD_WINDOW ((size_t)128 << 20)

struct cg_stream;

/* The descriptor stays open. */
struct cg_stream *cg_stream_new(int fd, struct cg_error *error);
void cg_stream_free(struct cg_stream *stream);
/*
 * `count` is less than `size` only at the end, or on failure, when it counts the bytes before the
 * fault. Compressed data that is cut short is CG_ERROR_TRUNCATED. Do not read on after a failure.
 */
bool cg_stream_read(struct cg_stream *stream, char *into, size_t size, size_t *count,
                    struct cg_error *error);

/* Records and parts */

enum cg_kind { CG_SELF, CG_CALL, CG_JUMP, CG_BRANCH, CG_KINDS };
enum cg_position { CG_INSTR, CG_BB, CG_LINE, CG_POSITIONS };

/* Sets of kinds and of positions are masks of these bits. */
#define CG_BIT(member) (1U << (member))

const char *cg_kind_name(enum cg_kind kind);
const char *cg_position_name(enum cg_position position);

struct cg_record {
	enum cg_kind kind;
	uint64_t part; /* from 0, over all input */
	uint64_t line; /* the input line that holds the source position */
	cg_function function;
	cg_name source_file;             /* not the function's file where code was inlined */
	uint64_t position[CG_POSITIONS]; /* 0 where the part has no such column */
	const cg_cost *values;           /* one for each event: inclusive in a call, 0 in a jump */
	cg_cost count;                   /* calls made, or times a jump or branch was executed */
	cg_cost taken;                   /* of a branch */
	cg_function target;              /* of all kinds but CG_SELF */
	uint64_t target_position[CG_POSITIONS];
};

struct cg_header {
	struct cg_text key, value;
	uint64_t line;
};

struct cg_part {
	uint64_t index;
	const char *input;
	uint64_t line;                        /* where it starts */
	struct cg_text creator, command, pid; /* its own, or carried over; empty if unknown */
	struct cg_text thread;
	bool stacks;        /* it has the header `desc: ` CG_STACKS_HEADER */
	uint32_t positions; /* a mask */
	size_t event_count; /* 0 only in a part that has no records */
	const cg_name *events;
	size_t header_count; /* summary: and totals: may join them by the end of the part */
	const struct cg_header *headers;
	const cg_cost *total; /* the sum of the self records, at the end of the part */
};

/*
 * A part with this desc: header is a tree of stacks. Each function in it is one node, named as
 * the real function, then CG_STACKS_MARK, then hexadecimal digits that identify the whole stack.
 */
#define CG_STACKS_HEADER "Stacks: complete"
#define CG_STACKS_MARK "'@"

/* A stack node's name up to its mark. No NUL need follow. */
struct cg_text cg_unstacked(struct cg_text name);

/*
 * A flat report has no arcs. Its call counts come from, and its child costs go to, functions of
 * this object. A graph hides them, and does not cap the figures of such a profile.
 */
#define CG_REPORT_OBJECT "<report>"

/* The reader: a stream of parts and records, in input order. */

struct cg_reader;

struct cg_reader_options {
	bool partial;       /* read damaged input up to its last whole record, and warn */
	bool one_part;      /* yield only the part whose index is `part` */
	uint64_t part;      /*   (the others are still checked) */
	const char *thread; /* yield only parts with this thread: header */
	uint32_t jobs;      /* most threads to use, the caller's included; 0 picks a number */
	size_t block_size;  /* bytes to read at a time; 0 picks a size */
	bool portable;      /* do not use the processor's own vector instructions */
	/* Both are optional, and are called on the thread that calls cg_reader_next. */
	void (*warn)(void *context, const struct cg_error *warning);
	void (*progress)(void *context, const char *input, uint64_t bytes_read);
	void *context;
	const char *pid; /* yield only parts with this pid:, their own or carried over */
};

enum cg_item { CG_FAILED = -1, CG_END, CG_PART_BEGIN, CG_RECORD, CG_PART_END };

/* `options` may be NULL. */
struct cg_reader *cg_reader_new(struct cg_names *names, const struct cg_reader_options *options);
void cg_reader_free(struct cg_reader *reader);

/*
 * Inputs are added before the first read. A path or descriptor may hold gzip or zstd. The
 * descriptor stays open. Paths, labels and bytes are not copied. False means that memory ran out.
 */
bool cg_reader_add_path(struct cg_reader *reader, const char *path);
bool cg_reader_add_fd(struct cg_reader *reader, int fd, const char *label);
bool cg_reader_add_memory(struct cg_reader *reader, struct cg_text bytes, const char *label);

/*
 * Asks for less, before the first read: only the kinds in the mask, and with `sum_self` the self
 * records of each function block as one, after its calls, with no line or positions.
 */
void cg_reader_want(struct cg_reader *reader, uint32_t kinds, bool sum_self);

/* After CG_FAILED or CG_END, every further call returns the same. */
enum cg_item cg_reader_next(struct cg_reader *reader, struct cg_error *error);
/* Both addresses are fixed. Each call of cg_reader_next replaces what they hold. */
const struct cg_record *cg_reader_record(const struct cg_reader *reader);
const struct cg_part *cg_reader_part(const struct cg_reader *reader);
struct cg_names *cg_reader_names(const struct cg_reader *reader);
/* The first bytes of the current input, by which a caller can tell what else it might be. */
struct cg_text cg_reader_opening(const struct cg_reader *reader);

/* Events: a choice of events and formulas, matched by name to each part in turn. */

struct cg_events;

/* `list` is as for --event in cg(7); NULL means the first event. It is not copied. */
struct cg_events *cg_events_new(struct cg_names *names, const char *list);
void cg_events_free(struct cg_events *events);
/* The first part fixes the choice. A later one that cannot supply it is an error. */
bool cg_events_bind(struct cg_events *events, const struct cg_part *part, struct cg_error *error);
size_t cg_events_count(const struct cg_events *events);
const cg_name *cg_events_names(const struct cg_events *events);
/* Each choice spelt in recorded events. CEst, for one, depends on what was recorded. */
const cg_name *cg_events_formulas(const struct cg_events *events);
/* Computes the chosen values from those of a record of the bound part. */
bool cg_events_apply(struct cg_events *events, const cg_cost *values, cg_cost *chosen,
                     struct cg_error *error);

/* Takes the next item off a list of events. A comma inside cpu/event=1,umask=2/ does not end one.
 */
struct cg_text cg_take_event(struct cg_text *list);
/* The name that an item gives its column: Cyc for Cyc=Ir+10*Bcm, and otherwise the item itself. */
struct cg_text cg_event_label(struct cg_text item);
/* Whether some item of a list, which may be NULL, gives its column the same name as this one. */
bool cg_lists_event(const char *list, struct cg_text item);

/* Profiles: all input, summed. Costs lie in rows of event_count. */

/* What tells two details apart, besides kind, function, target and the CG_BIT of positions. */
enum {
	CG_BY_SOURCE_FILE = CG_BIT(CG_POSITIONS),
	CG_BY_TARGET_POSITION = CG_BY_SOURCE_FILE << 1,
	CG_BY_PART = CG_BY_SOURCE_FILE << 2,
	CG_BY_PLACE = CG_BY_PART - 1 /* all but the part */
};

struct cg_profile_options {
	const char *events;    /* as for cg_events_new */
	bool arcs;             /* sum the calls from each function to each other */
	uint32_t detail_kinds; /* also keep records of these kinds, */
	uint32_t detail_by;    /* summed where they agree in this */
	/* Optional: sees each part at its end. */
	void (*on_part)(void *context, const struct cg_part *part);
	void *context;
	bool lines_only; /* leave out of the details what is at line 0, which is no line */
};

/* What a profile holds of a function: 0 if nothing. Calls count only if they were kept. */
enum {
	CG_HAS_SELF = 1,
	CG_MAKES_CALLS = 2,
	CG_IS_CALLED = 4,
	CG_IN_JUMP = 8,
	CG_IS_STACK_NODE = 16
};

struct cg_arc {
	cg_function caller, callee;
};

/* Read-only. */
struct cg_profile {
	struct cg_names *names;
	size_t event_count;
	const cg_name *events, *formulas;
	const cg_cost *total;
	uint64_t part_count;
	uint32_t positions;        /* those that any part has */
	uint32_t common_positions; /* those that every part has */
	bool stacks;               /* every part is a tree of stacks */
	/* creator:, cmd:, event: and the desc: lines of caches and stacks, where no two parts differ */
	size_t header_count;
	const struct cg_header *headers;

	uint32_t function_count; /* `presence` and `self` are indexed by cg_function, below this */
	const uint8_t *presence;
	const cg_cost *self;

	uint32_t arc_count; /* no two arcs are equal; their costs are as written */
	const struct cg_arc *arcs;
	const cg_cost *arc_calls, *arc_costs;

	uint32_t detail_count;
};

/* Reads all that is left in the reader. `options` may be NULL. */
struct cg_profile *cg_profile_read(struct cg_reader *reader,
                                   const struct cg_profile_options *options,
                                   struct cg_error *error);
void cg_profile_free(struct cg_profile *profile);
/* Leaves it with no arcs. Of a graph's users, only trees and cg_graph_add_uncalled need them. */
void cg_profile_drop_arcs(struct cg_profile *profile);
/* A summed record. What detail_by left out is 0. */
struct cg_record cg_profile_detail(const struct cg_profile *profile, uint32_t index);

/*
 * A view is an array, indexed by cg_function, that says as which function each one of a profile is
 * shown; CG_NONE leaves it out. This one, which the caller frees, shows a stack node as its
 * function and all others as themselves. Callers fold or rename by changing it.
 */
cg_function *cg_profile_view(const struct cg_profile *profile);
/*
 * Folds each name of a view. Unlike cg_fold_name, it can tell the apostrophe in it's from a caller
 * mark, as no function is named s. False means that memory ran out.
 */
bool cg_fold_view(const struct cg_profile *profile, cg_function *view);

/* The column of the event with this name, or chosen by this item of a list; else CG_NONE. */
uint32_t cg_find_event(const struct cg_profile *profile, struct cg_text item);
/*
 * What a percentage of this event is a share of: the sum of the sizes of all self costs. That is
 * the total unless some function's cost is negative. It takes a pass over the functions.
 */
cg_cost cg_share_base(const struct cg_profile *profile, size_t event);

/* Runs: which processes and dumps a profile holds, and whether their sum can be trusted. */

/*
 * These are values of desc: headers, which other readers ignore. cg(5) has the details.
 * With the first, a part that lacks its totals: line is truncated. So is a file in which no part
 * comes after the comment.
 */
#define CG_FORMAT_HEADER "Format: cg 2, ends in totals"
#define CG_MORE_PARTS_COMMENT "# another part follows"
/* With these, a recorder vouches that the part's process ended well, and is counted just once. */
#define CG_ROOT_HEADER "Process: root"
#define CG_CHILD_HEADER "Process: child"

/* Why a sum is not that of whole runs. */
enum cg_flaw {
	CG_RUN_UNFINISHED, /* a process has dumps, but not its last */
	CG_RUN_LACKS_DUMPS,
	CG_RUN_LACKS_THREADS,
	CG_RUN_REPEATS, /* a child's counts include some of its parent's */
	/* Only the caller can know of these, and adds them. */
	CG_RUN_DAMAGED,
	CG_RUN_EMPTY_FILE,
	CG_RUN_SKIPPED_FOLDER,
	CG_FLAWS
};

struct cg_process {
	cg_name pid, command; /* 0 where the producer gives none */
};

struct cg_run {
	/* Parts with no pid are one process for each input and command. */
	uint32_t process_count;
	const struct cg_process *processes;
	const uint32_t *process_of; /* by the index of a part that was added */

	/* From cg_run_finish. A merged profile has the facts of the profiles that it sums. */
	cg_name command;   /* the program's name, and a hash of its arguments */
	cg_name selection; /* as from cg_selection_of */
	uint32_t flaws;    /* a mask of CG_BIT(flaw) */
	uint64_t parts;    /* those that were merged included */
	bool merged;       /* some part stands for others */
	bool vouched;      /* some part has CG_ROOT_HEADER */
	bool counted;      /* some recorded event is not 0 */

	/* From cg_run_count */
	uint64_t starts;     /* how often the program was run; 0 if the producer does not tell */
	uint64_t recorded;   /* processes that Callgrind recorded */
	uint64_t exits;      /* how many of those were seen to exit */
	uint64_t unrecorded; /* children that left no profile */
};

struct cg_run *cg_run_new(struct cg_names *names);
void cg_run_free(struct cg_run *run);
/* Give it each part at its end, as from on_part. Running out of memory shows in cg_run_finish. */
void cg_run_add(struct cg_run *run, const struct cg_part *part);
/*
 * Takes the profile of those parts, and the options that it was read with, or NULL. It fails if the
 * parts give one of the profile's events in different units.
 */
bool cg_run_finish(struct cg_run *run, const struct cg_profile *profile,
                   const struct cg_reader_options *reading, struct cg_error *error);
/* Comes next, before comparing or merging. It needs arcs. False means that memory ran out. */
bool cg_run_count(struct cg_run *run, const struct cg_profile *profile);
/* The options that choose parts, such as "--part 3"; 0 if all are read. */
cg_name cg_selection_of(struct cg_names *names, const struct cg_reader_options *reading);
/* What follows `start` in the first of the profile's headers with that key and start; or NULL. */
const char *cg_profile_header(const struct cg_profile *profile, const char *key, const char *start);
/* Whether this is the name of fork, vfork or posix_spawn. */
bool cg_starts_process(struct cg_text name);
/* What is wrong, and how to record it properly. */
const char *cg_flaw_message(enum cg_flaw flaw);

/* Something that stands between two runs. */
struct cg_objection {
	uint8_t side;  /* CG_BEFORE or CG_AFTER, if it lies in one alone; else 0 */
	bool decisive; /* the totals do not measure the same work; otherwise it is only worth a note */
	char message[512];
};

/*
 * Decides whether two profiles with the same names can be compared, and returns false if any
 * objection is decisive. `tell` is called for each one.
 */
bool cg_runs_compare(const struct cg_profile *before, const struct cg_run *before_run,
                     const struct cg_profile *after, const struct cg_run *after_run,
                     void (*tell)(void *context, const struct cg_objection *objection),
                     void *context);

/* The call graph, with inclusive costs that are right under recursion. cg(7) gives the rules. */

enum {
	CG_NODE_HAS_SELF = 1,
	CG_IN_CYCLE = 2, /* node: its inclusive cost leaves out the calls that stay in its cycle */
	CG_REPEATED = 4, /* edge: it re-enters, so its cost is counted again at each level */
	CG_WRAPPED = 8,  /* either: its cost rests on a call cost that wrapped around 2^64 */
	CG_CAPPED = 16   /* either: its cost was cut down to the total */
};

struct cg_node {
	cg_function function; /* as shown */
	uint32_t flags;
	uint32_t cycle; /* the cycle it lies on, if any node of that is CG_IN_CYCLE; else CG_NONE */
	cg_cost calls;  /* how often it was called */
};

/* Where only some of an edge's calls re-enter the callee, its cost is that of the others. */
struct cg_edge {
	uint32_t caller, callee; /* nodes */
	uint32_t flags;
	cg_cost calls;
};

struct cg_cycle {
	uint32_t size; /* in nodes */
	uint32_t flags;
	cg_cost calls; /* from outside */
};

/* Read-only. */
struct cg_graph {
	const struct cg_profile *profile;
	const uint32_t *node_of; /* by the profile's cg_function; CG_NONE if absent or hidden */
	bool forest;             /* before the view, no function has two callers or lies on a cycle */

	uint32_t node_count;
	const struct cg_node *nodes;
	const cg_cost *self, *inclusive;

	uint32_t edge_count;
	const struct cg_edge *edges;
	const cg_cost *edge_costs;
	const uint32_t *first_out; /* node n calls through edges first_out[n] to first_out[n + 1] - 1 */
	const uint32_t *first_in;  /* likewise for the calls to it, as places in `incoming` */
	const uint32_t *incoming;  /* edge numbers */

	uint32_t cycle_count;
	const struct cg_cycle *cycles;
	const cg_cost *cycle_self, *cycle_inclusive;

	bool stacks_known;          /* each function stands for one stack, so a tree is exact */
	const cg_cost *share_bases; /* cg_share_base of each event */
};

/* The profile, read with `arcs`, must outlive the graph. A NULL view keeps all functions apart. */
struct cg_graph *cg_graph_new(const struct cg_profile *profile, const cg_function *view);
/* The same in less time and memory, but with no edges: only for reading nodes and cycles. */
struct cg_graph *cg_graph_of_nodes(const struct cg_profile *profile, const cg_function *view);
void cg_graph_free(struct cg_graph *graph);
/* Frees what only a tree needs. The graph is then good for all but cg_tree_new. */
void cg_graph_shrink(struct cg_graph *graph);
/*
 * Both take one of the profile's arcs, with a node at each end. Going from f to f.cold or f.part.0
 * is internal once they are one node: it is no call, and no edge counts it.
 */
bool cg_graph_is_internal(const struct cg_graph *graph, struct cg_arc arc);
bool cg_graph_reenters(const struct cg_graph *graph, struct cg_arc arc);
/* Caps a row of call costs as the graph does its own. Returns CG_WRAPPED and CG_CAPPED flags. */
uint32_t cg_graph_cap(const struct cg_graph *graph, cg_cost *costs);

/* The node that is shown as this function, or CG_NONE. It takes a pass over the nodes. */
uint32_t cg_graph_find(const struct cg_graph *graph, cg_function function);

/* Reach */

enum cg_direction { CG_CALLERS, CG_CALLEES };

/*
 * Sets reached[node] for all that the nodes already set lead to. The search does not go on from a
 * node that it finds unless passable[node], or `passable` is NULL. False means that memory ran out.
 */
bool cg_graph_reach(const struct cg_graph *graph, enum cg_direction direction, const bool *passable,
                    bool *reached);
/*
 * Adds to a row what the chosen nodes cost beyond the calls to them. A thread is such a cost:
 * Callgrind charges it to clone, but not to the call of clone that started it.
 */
bool cg_graph_add_uncalled(const struct cg_graph *graph, const bool *chosen, cg_cost *costs);

/*
 * Stacks that are given one by one, with each common start stored once. Frame 0 is the parent of
 * the outermost frames, and the others are numbered in order of first use. A key is the caller's.
 */

struct cg_stack_frame {
	uint32_t parent, key;
};

/* Read-only. Adding a frame can move the others. */
struct cg_stacks {
	uint32_t count;
	const struct cg_stack_frame *frames;
};

struct cg_stacks *cg_stacks_new(void);
void cg_stacks_free(struct cg_stacks *stacks);
/* Finds or makes the frame with this key under `parent`. */
uint32_t cg_stacks_add(struct cg_stacks *stacks, uint32_t parent, uint32_t key);

/*
 * The tree of stacks, expanded on demand. Where the profile holds no stacks, it guesses how a cost
 * divides among paths; cg-calls(1) says how, and which sums hold all the same.
 */

struct cg_tree;

enum { CG_ESTIMATED = 32 }; /* joins the flags of a graph */

struct cg_tree_options {
	size_t first_event, event_count; /* the events of its rows */
	const bool *counted;             /* by node: whose self cost counts; NULL for all */
};

/* A function on one path. */
struct cg_branch {
	uint32_t node;
	uint32_t flags; /* CG_ESTIMATED or 0 */
	cg_cost calls;
	const cg_cost *costs;
	uint32_t part_count; /* these two are the tree's own */
	const struct cg_branch_part *parts;
};

/* Read-only. The costs of the items and `own` sum to those of the branch that was expanded. */
struct cg_branches {
	uint32_t count;
	const struct cg_branch *items;
	const cg_cost *own; /* its self cost; or, among callers, what has no caller */
};

/* The graph must outlive the tree. */
struct cg_tree *cg_tree_new(const struct cg_graph *graph, const struct cg_tree_options *options);
void cg_tree_free(struct cg_tree *tree);
/*
 * Where a tree starts: at the inclusive costs of `count` distinct nodes, less what lies under
 * another of them. With no nodes, the roots cover the run: by what has no caller or, for a tree of
 * callers, by self costs.
 */
struct cg_branches *cg_tree_roots(struct cg_tree *tree, enum cg_direction direction,
                                  const uint32_t *nodes, uint32_t count);
/* The branch's list must still exist, and the direction be that of its root. */
struct cg_branches *cg_tree_expand(struct cg_tree *tree, enum cg_direction direction,
                                   const struct cg_branch *branch);
void cg_branches_free(struct cg_branches *branches);

/* The writer: canonical Callgrind text. */

struct cg_writer;

/* Takes the next bytes of output. On failure it returns false and leaves the cause in errno. */
typedef bool cg_sink(void *context, const char *bytes, size_t size);

/* With `spell_names`, names are written out each time, in place of ids. */
struct cg_writer *cg_writer_new(const struct cg_names *names, bool spell_names, cg_sink *sink,
                                void *context);
void cg_writer_free(struct cg_writer *writer);
/* Uses the part's headers, events and positions; the last two overrule the headers. */
bool cg_write_begin(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error);
/* A number past 2^64-1 is spread over several records. */
bool cg_write_record(struct cg_writer *writer, const struct cg_record *record,
                     struct cg_error *error);
/*
 * Writes headers that the part has gained, and the computed totals:. In a part that has
 * CG_FORMAT_HEADER, that line waits for the next part or flush, which tells if it is the last.
 */
bool cg_write_end(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error);
/* Hands the sink what is still buffered. Freeing the writer does not. */
bool cg_write_flush(struct cg_writer *writer, struct cg_error *error);

/* How to write a profile. Each array may be NULL. */
struct cg_merge_view {
	const cg_function *functions; /* by cg_function: as which to write it */
	const cg_name *files;         /* by cg_name: likewise for source files */
	const bool *left_out;         /* by cg_function: its records are dropped, but not calls to it */
	bool without_command;         /* the cmd: header is dropped */
	bool without_positions;       /* write self costs and arcs, in place of details */
	const struct cg_run *run;     /* if not NULL, its facts are written, with CG_FORMAT_HEADER */
};

/* Writes a profile's headers and details as one part, in an order that its names decide. */
bool cg_write_merged(struct cg_writer *writer, const struct cg_profile *profile,
                     struct cg_merge_view view, struct cg_error *error);

/* Differences */

/* Read-only. Rows hold every function with a self record on either side. */
struct cg_diff {
	size_t event_count;
	const cg_cost *total_before, *total_after;
	uint32_t row_count;
	const cg_function *functions; /* as shown */
	const uint8_t *sides;         /* CG_BEFORE, CG_AFTER or both */
	const cg_cost *before, *after;
};

enum { CG_BEFORE = 1, CG_AFTER = 2 };

/*
 * Compares self costs. The profiles share their names and have the same events. Functions meet
 * where the views show them alike, and are left out where a view gives CG_NONE. Views may be NULL.
 */
struct cg_diff *cg_diff_new(const struct cg_profile *before, const cg_function *before_view,
                            const struct cg_profile *after, const cg_function *after_view,
                            struct cg_error *error);
void cg_diff_free(struct cg_diff *diff);

/*
 * Changes two folded views so that a function of one build is shown as its counterpart in the
 * other, under AFTER's name. cg-diff(1) gives the rules. False means that memory ran out.
 */
bool cg_pair(const struct cg_profile *before, cg_function *before_view,
             const struct cg_profile *after, cg_function *after_view);
/* Whether two file names are those of two versions of one shared library. */
bool cg_are_library_versions(struct cg_text name, struct cg_text other);
/* Whether two functions are one routine, for two processors: __strlen_avx2 and __strlen_evex. */
bool cg_are_variants(struct cg_text name, struct cg_text other);

/* A change in the calls from one function to another, or in a function's own cost. */
struct cg_cause {
	cg_function caller, callee; /* as shown; the callee is CG_NONE for an own change */
	uint32_t flags;             /* CG_REPEATED: the calls re-enter, so the costs are the callee's */
	cg_cost explains; /* an estimate of what it adds to the total, within the figures below */
	cg_cost offset;   /* taken off `explains`, for the code that it stands in for */
	cg_cost calls_before, calls_after;
	const cg_cost *before, *after; /* for each event: of the calls, or the self cost */
	/*
	 * Where a fast path was lost or gained: the calls that are made in place of these, or NULL.
	 * `before` and `after` then hold the cost of both together.
	 */
	const struct cg_cause *fallback;
};

/* Read-only. Those that push the way the total went come first, and then by what they explain. */
struct cg_causes {
	uint32_t count;
	const struct cg_cause *causes;
};

/*
 * Explains the change in one event, or, unless `root` is CG_NONE, in that function's inclusive
 * cost. The graphs' profiles are as for cg_diff_new. The result does not refer to the graphs.
 */
struct cg_causes *cg_causes_new(const struct cg_graph *before, const struct cg_graph *after,
                                size_t event, cg_function root);
/*
 * The same, but what changed inside a library is laid on the calls into it. `in_library` is indexed
 * by function as shown.
 */
struct cg_causes *cg_causes_outside(const struct cg_graph *before, const struct cg_graph *after,
                                    size_t event, cg_function root, const bool *in_library);
void cg_causes_free(struct cg_causes *causes);

#endif
