/* A block: whole lines of one input, and what the scanner finds in them without any context. */
#ifndef CG_BLOCK_H
#define CG_BLOCK_H

#include "vector.h"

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
	CG_LINE_SKIPPED,       /* bb=, ln= and rec= */
	CG_LINE_OTHER,         /* a header, or a mistake */
	CG_LINE_NEW_RUN,       /* Xdebug's ==== line */
	CG_LINE_END,           /* stands after the last line of the block */
	CG_LINE_UNENDED = 0x80 /* added to the kind of a line that its writer did not end */
};

/*
 * In a line like fn=(12) or calls=12, the first field's token is that of the 12. If there is more
 * to the name or the count than a short number, it is CG_FIELD_OTHER.
 */
struct cg_line {
	uint32_t first; /* the number of its first field */
	uint32_t shape; /* its count of fields, then its kind in the low byte */
};

struct cg_block {
	char *text;
	uint32_t size;
	size_t input;          /* which input it comes from */
	bool first, last;      /* of that input */
	bool unended;          /* the input's last line had no newline, and was given one */
	bool failed;           /* the input breaks off after this block, */
	struct cg_error error; /* for this reason */

	struct cg_split split;
	cg_token *tokens;
	struct cg_line *lines;

	char *text_memory;
	void *scan_memory;
	size_t text_capacity, scan_capacity;
};

/* Makes room for `size` bytes of text, and keeps the text that is there. */
bool cg_block_reserve(struct cg_block *block, size_t size);
/* Fills in the fields and lines. Any number of blocks can be scanned at once. */
bool cg_block_scan(struct cg_block *block, const struct cg_vector *vector);
void cg_block_free(struct cg_block *block);

HOT_INLINE uint32_t cg_line_kind(const struct cg_line *line)
{
	return line->shape & 0xff;
}

HOT_INLINE uint32_t cg_line_fields(const struct cg_line *line)
{
	return line->shape >> 8;
}

/* A field, or a line, without outer blanks. */
struct cg_text cg_field_text(const struct cg_block *block, uint32_t field);
struct cg_text cg_line_text(const struct cg_block *block, const struct cg_line *line);

#endif
