/* A block: whole lines of one input, and what the scanner finds in them without any context. */
#ifndef CG_BLOCK_H
#define CG_BLOCK_H

#include <pthread.h>

#include "scan/naming.h"
#include "scan/vector.h"

enum cg_line_kind {
	CG_LINE_COST,
	CG_LINE_BLANK, /* or a comment */
	CG_LINE_OB,
	CG_LINE_FL,
	CG_LINE_FI, /* or fe= */
	CG_LINE_FN,
	CG_LINE_COB,
	CG_LINE_CFI, /* or cfl= */
	CG_LINE_CFN,
	CG_LINE_JFI,
	CG_LINE_JFN,
	CG_LINE_FRFN,
	CG_LINE_CALLS,
	CG_LINE_JUMP,
	CG_LINE_JCND,
	CG_LINE_SKIPPED,     /* bb=, ln= and rec= */
	CG_LINE_OTHER,       /* a header, or a mistake */
	CG_LINE_NEW_PROFILE, /* Xdebug's ==== line */
	CG_LINE_MORE_PARTS,  /* CG_MORE_PARTS_COMMENT */
	CG_LINE_END,         /* stands after the last line of the block */
	CG_LINE_UNENDED,     /* one that its writer did not end; its number is its own kind */
	CG_LINE_KINDS = 64
};

/*
 * A line is the number of its first field, in an array where the next line follows it. Unless the
 * line holds costs, that field's token is a mark: CG_FIELD_OTHER, the kind of line, and, if it is
 * as plain as fn=(12) or calls=12, that number plus one.
 */
typedef uint32_t cg_line;

enum { CG_MARK_NUMBER_SHIFT = 8 };

HOT_INLINE cg_token cg_mark(uint32_t kind, uint32_t number)
{
	return (cg_token)(number << CG_MARK_NUMBER_SHIFT | kind << CG_FIELD_SHIFT | CG_FIELD_OTHER);
}

HOT_INLINE uint32_t cg_mark_kind(cg_token mark)
{
	return ((uint32_t)mark >> CG_FIELD_SHIFT) % CG_LINE_KINDS;
}

HOT_INLINE uint32_t cg_mark_number(cg_token mark)
{
	return (uint32_t)mark >> CG_MARK_NUMBER_SHIFT;
}

enum { CG_MOST_HINTS = 512 };

struct cg_block {
	char *text;
	uint32_t size;
	size_t input;          /* which input it comes from */
	bool first, last;      /* of that input */
	bool unended;          /* the input's last line had no newline, and was given one */
	bool failed;           /* the input breaks off after this block, */
	struct cg_error error; /* for this reason */

	bool scanned; /* false if memory ran out */
	struct cg_split split;
	cg_token *tokens;
	cg_line *lines;
	struct cg_array namings; /* of the lines that give a name, and have no number in their mark */

	/* As hints for the reader, the numbers in the marks of the first fn= and cfn= lines. */
	uint32_t function_ids[CG_MOST_HINTS];
	uint32_t hint_count;

	pthread_t maker;
	char *text_memory;
	void *scan_memory;
	size_t text_capacity;
};

/* Makes room for `size` bytes of text, and keeps the text that is there. */
bool cg_block_reserve(struct cg_block *block, size_t size);
/* Fills in the fields and lines, and hashes names for `index`. Many blocks can be scanned at once.
 */
bool cg_block_scan(struct cg_block *block, const struct cg_vector *vector,
                   const struct cg_hash *index);
/* One of its steps: gives each line that holds no costs its mark, and lists the namings' lines. */
bool cg_mark_lines(struct cg_block *block);
/* The next: marks the end of the block, and an unended last line. */
void cg_mark_end(struct cg_block *block);
void cg_block_free(struct cg_block *block);

HOT_INLINE uint32_t cg_line_kind(const cg_token *tokens, const cg_line *line)
{
	return tokens[*line] & CG_FIELD_OTHER ? cg_mark_kind(tokens[*line]) : CG_LINE_COST;
}

/* Not counting an empty one at the end. */
HOT_INLINE uint32_t cg_line_fields(const cg_token *tokens, const cg_line *line)
{
	return line[1] - line[0] - ((tokens - 1)[line[1]] == CG_FIELD_EMPTY);
}

/* A field, or a line, without outer blanks. */
struct cg_text cg_field_text(const struct cg_block *block, uint32_t field);
struct cg_text cg_line_text(const struct cg_block *block, const cg_line *line);
/* Of a line from ob= to frfn=. */
struct cg_naming cg_line_naming(const struct cg_block *block, const cg_line *line,
                                const struct cg_hash *index);

#endif
