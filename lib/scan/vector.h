/* The primitives under the scanner, in one version for each kind of processor. */
#ifndef CG_VECTOR_H
#define CG_VECTOR_H

#include "base/support.h"

/* Text has this many blanks on both sides, and arrays have room for this many more items. */
#define CG_PADDING 128

/*
 * A field is a run of bytes between blanks. A newline always ends one, even an empty one.
 * The token of a field of up to 7 bytes like 12, +3, -40 or * is its value times CG_FIELD_UNIT,
 * plus CG_FIELD_RELATIVE for the last three. Any other is CG_FIELD_OTHER or CG_FIELD_EMPTY.
 */
typedef int32_t cg_token;

enum {
	CG_FIELD_RELATIVE = 1,
	CG_FIELD_OTHER = 2,
	CG_FIELD_EMPTY = 6,
	CG_FIELD_FLAGS = 3,
	CG_FIELD_SHIFT = 2,
	CG_FIELD_UNIT = 1 << CG_FIELD_SHIFT,
	CG_FIELD_LONGEST = 7
};

struct cg_split {
	uint32_t *field_ends; /* for each field, the offset of the byte after it */
	uint32_t *line_ends;  /* for each line, the number of the field after it */
	uint32_t field_room, line_room;
	uint32_t field_count, line_count; /* the split stops early when one passes its room */
};

enum { CG_FIELDS_AT_ONCE = 16 };

struct cg_vector {
	void (*split)(const char *text, uint32_t size, struct cg_split *split);
	/* May read ends and write tokens up to the next multiple of CG_FIELDS_AT_ONCE. */
	void (*convert)(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens);
	/*
	 * Optional, and reaches as far. It gives some of the fields like fn=(12) and calls=12 the marks
	 * that cg_mark_lines would, which then has less to do. True if no CG_FIELD_OTHER is left.
	 */
	bool (*mark)(const char *text, const uint32_t *ends, uint32_t count, cg_token *tokens);
};

extern const struct cg_vector cg_vector_portable;

/* Each is NULL unless this processor can run it. */
const struct cg_vector *cg_vector_avx2(void);
const struct cg_vector *cg_vector_avx512(void);

/* Each separator at the place of its low four bits, so that one shuffle finds them all. */
#define CG_SEPARATORS_BY_NIBBLE ' ', 0, 0, 0, 0, 0, 0, 0, 0, '\t', '\n', 0, 0, '\r', 0, 0

/*
 * Another core has read what these arrays held last. Taking a cache line back from it can take
 * 200 ns, so a loop that fills one asks well ahead.
 */
HOT_INLINE void cg_prepare_to_write(const void *at)
{
	__builtin_prefetch((const char *)at + 3072, 1);
}

/* One bit for each of 64 bytes. */
struct cg_masks {
	uint64_t separators; /* blanks, tabs, carriage returns and newlines */
	uint64_t newlines;
};

/*
 * Every version's split, given three steps: `classify` 64 bytes; `list` the set bits of a mask,
 * plus a base, and return how many; `select` from some bits those under a mask, packed low.
 */
HOT_INLINE void cg_split_with(struct cg_masks (*classify)(const char *),
                              uint32_t (*list)(uint64_t, uint32_t, uint32_t *),
                              uint64_t (*select)(uint64_t, uint64_t), const char *text,
                              uint32_t size, struct cg_split *split)
{
	uint32_t *const field_ends = split->field_ends;
	uint32_t *const line_ends = split->line_ends;
	const uint32_t field_room = split->field_room, line_room = split->line_room;
	uint32_t fields = 0, lines = 0;
	uint64_t after_separator = 1;

	for (uint32_t offset = 0; offset < size && fields <= field_room && lines <= line_room;
	     offset += 64) {
		const struct cg_masks masks = classify(text + offset);
		const uint64_t ends =
			(masks.separators & ~(masks.separators << 1 | after_separator)) | masks.newlines;

		cg_prepare_to_write(line_ends + lines);
		after_separator = masks.separators >> 63;
		lines += list(select(masks.newlines, ends), fields + 1, line_ends + lines);
		fields += list(ends, offset, field_ends + fields);
	}
	split->field_count = fields;
	split->line_count = lines;
}

#endif
