/*
 * The reader's state. reader.c steps through inputs and parts, and next_line.c through blocks.
 * headers.c reads the head of a part, body.h its records, and fields.c and name_ids.c their numbers
 * and names.
 */
#ifndef CG_READER_H
#define CG_READER_H

#include "read/lanes.h"
#include "scan/pipeline.h"

enum cg_id_space { CG_OBJECT_IDS, CG_FILE_IDS, CG_FUNCTION_IDS, CG_ID_SPACES };

struct cg_ids {
	struct cg_array dense;   /* by id plus one: the name plus one, or 0 */
	struct cg_table *sparse; /* the same for ids too large for that */
};

enum cg_producer { CG_UNNAMED, CG_CALLGRIND, CG_CHECKSUMMED, CG_XDEBUG, CG_OTHER_PRODUCER };

/* Which self lines make one record: just one, neighbours on one source line, or a whole fn= block.
 */
enum cg_grouping { CG_UNGROUPED, CG_BY_SOURCE_LINE, CG_BY_BLOCK };

/* What the lines of a part's body so far mean for the next. */
struct cg_body {
	uint64_t base[CG_POSITIONS];         /* by column */
	uint64_t earlier_base[CG_POSITIONS]; /* as it was one self line ago */
	cg_function function;                /* CG_NONE before the first is named or needed */
	cg_name object;
	cg_name function_file; /* the last fl=, or CG_NONE */
	cg_name source_file;   /* the source file of self lines */

	/* In Callgrind's own files an fi= is pending until a self line directly follows it. */
	enum { CG_NOT_PENDING, CG_PENDING, CG_PENDING_AT_POSITION } pending;
	cg_name pending_file;
	uint64_t pending_position[CG_POSITIONS];

	struct cg_identity callee, jump; /* named for the next record; CG_NONE where not */
	struct cg_identity last_callee;
};

/* What the headers of a part have said. */
struct cg_head {
	struct cg_array texts;   /* of char *, one for each header */
	struct cg_array headers; /* of struct cg_header */
	size_t bytes;
	cg_name events[CG_MAX_EVENTS];
	bool has_events, has_desc, has_summary, has_totals;
	bool opens_with_positions;
	bool ends_in_totals; /* by its own header, or by a comment in the part before */
	enum { CG_COMMAND_ENDED, CG_COMMAND_MAY_CONTINUE, CG_COMMAND_CONTINUES } command;
	size_t command_index; /* among the headers */
};

/* What the parts of one input share. */
struct cg_file {
	struct cg_ids ids[CG_ID_SPACES];
	struct cg_array creator, command, pid;
	enum cg_producer producer;
	uint64_t lines_before; /* the current block */
	uint64_t bytes, expanded_bytes;
	uint64_t unended_line;
	const char *cut; /* how the current part is known to be cut short, if it is */
	bool has_events, warned_of_ids;
	bool owes_part; /* a comment has said that another follows */
	char opening[1024];
	size_t opening_size;
};

struct cg_reader {
	const cg_line *at;      /* the next line */
	const cg_token *tokens; /* of the block */
	struct cg_block *block;
	size_t next_naming; /* of the block */
	struct cg_names *names;
	enum { CG_BETWEEN_PARTS, CG_IN_HEAD, CG_IN_BODY, CG_STOPPED, CG_BROKEN } phase;

	uint32_t columns; /* of positions */
	enum cg_position column_position[CG_POSITIONS];
	bool lagging_targets; /* pprof counts targets from earlier_base */
	uint32_t kinds;       /* to yield from this part */
	enum cg_grouping grouping;
	const uint64_t *target_base;
	/* True with a record. False at a line that is not the body's, or on failure. */
	bool (*read_body)(struct cg_reader *reader);
	void *draft_taker;
	struct cg_body body;
	struct cg_record record;
	cg_cost values[CG_MAX_EVENTS];
	struct cg_self_sum sum;
	struct cg_total total;

	struct cg_file file;
	struct cg_head head;
	struct cg_part part;
	bool part_selected;
	uint64_t parts_seen, parts_selected, bytes;

	struct cg_reader_options options;
	uint32_t wanted_kinds;
	enum cg_grouping wanted_grouping;
	struct cg_array scratch;
	struct cg_error error;
	struct cg_pipeline pipeline;
};

/* Lists the positions of a mask in the order of their columns, and returns how many. */
static inline uint32_t cg_list_columns(uint32_t positions, enum cg_position *columns)
{
	uint32_t count = 0;

	for (enum cg_position position = CG_INSTR; position < CG_POSITIONS; position++)
		if (positions & CG_BIT(position))
			columns[count++] = position;
	return count;
}

static inline uint64_t cg_line_number(const struct cg_reader *reader, const cg_line *line)
{
	return reader->file.lines_before + (uint64_t)(line - reader->block->lines) + 1;
}

static inline uint64_t cg_previous_line(const struct cg_reader *reader)
{
	return cg_line_number(reader, reader->at) - 1;
}

HOT_INLINE uint32_t cg_next_kind(const struct cg_reader *reader)
{
	return cg_line_kind(reader->tokens, reader->at);
}

/* Whether the producer ends every line, and every part with a totals: that is right. */
static inline bool cg_promises_totals(const struct cg_reader *reader)
{
	return reader->file.producer == CG_CALLGRIND || reader->file.producer == CG_CHECKSUMMED ||
	       reader->head.ends_in_totals;
}

static inline bool cg_callee_is_named(const struct cg_body *body)
{
	return (body->callee.object & body->callee.file & body->callee.name) != CG_NONE;
}

/* reader.c */

/* Stops the reader for the reason in reader->error, at a line or 0. */
__attribute__((cold)) void cg_break(struct cg_reader *reader, uint64_t line);
/* Stops the reader with an error in the line just taken. */
#define cg_reject(reader, ...) \
	(cg_set_error(&(reader)->error, __VA_ARGS__), \
	 cg_break(reader, cg_line_number(reader, (reader)->at - 1)), false)
#define cg_reject_memory(reader) cg_reject(reader, CG_ERROR_RESOURCE, "out of memory")
/* Passes on reader->error as a warning. */
void cg_warn(struct cg_reader *reader, uint64_t line);
/* Stops the reader as cg_break does, unless it reads partial input: then it warns. */
bool cg_tolerate(struct cg_reader *reader, uint64_t line);

/* next_line.c */

/* Forgets what the parts so far carry over. */
void cg_start_profile(struct cg_file *file);
/* False on failure, and with no block after the last input. */
bool cg_next_block(struct cg_reader *reader);
/* Moves to the next line that has content, or the end of the input. False on failure. */
bool cg_seek_line(struct cg_reader *reader);

/* headers.c */

/* False if the line is no header. */
bool cg_split_header(struct cg_text line, struct cg_header *header);
/* Whether this is summary: or totals:, which can end a part but never start one. */
bool cg_is_closing(struct cg_text key);
void cg_start_head(struct cg_reader *reader);
void cg_free_head(struct cg_head *head);
bool cg_read_header(struct cg_reader *reader, struct cg_header header);
/* Whether the next line is more of cmd:. `header` is the line as a header, if it looks like one. */
bool cg_is_in_command(const struct cg_reader *reader, const struct cg_header *header);
bool cg_continue_command(struct cg_reader *reader, struct cg_text line);
/* The header that this part's producer always ends with, if the part still lacks it. */
const char *cg_missing_end(const struct cg_reader *reader);
bool cg_check_totals(struct cg_reader *reader);

/* body.c */

void cg_start_body(struct cg_reader *reader);
/* True with a last record, and then it is called again. After that the part's total is whole. */
bool cg_end_body(struct cg_reader *reader);
/* Takes a self line that the lanes of the sum cannot. */
bool cg_add_wide_line(struct cg_reader *reader);
/* Moves a sum that has such a line to reader->values, and adds it to the total. */
void cg_take_wide_sum(struct cg_reader *reader);
/* Moves to the line that ends a call or jump. */
bool cg_seek_source_line(struct cg_reader *reader, enum cg_kind kind);
/* If that line was rejected, but is the unended last, calls it a cut and not a mistake. */
__attribute__((cold)) void cg_blame_cut(struct cg_reader *reader);

/* name_ids.c */

/* The name that the line just taken gives or defines. CG_NONE on failure. */
cg_name cg_read_name(struct cg_reader *reader, enum cg_id_space space);
/* Whether the name has the form (4)'2'(2), which stands for other names. */
bool cg_is_nested(struct cg_text name);
/* Brings the functions that the block uses into the cache. */
void cg_prefetch_functions(const struct cg_reader *reader);
void cg_forget_ids(struct cg_ids *ids);

#endif
