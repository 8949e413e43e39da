/* What a reader yields, as text that can be compared. */
#ifndef TRANSCRIPT_H
#define TRANSCRIPT_H

#include "check.h"

struct reading {
	struct cg_text bytes;
	bool from_file; /* through a descriptor, and not from memory */
	bool verbose;   /* also transcribe input lines, headers, warnings and the error */
	struct cg_reader_options options;
};

struct transcript {
	struct buffer text;
	size_t records, warnings;
	bool failed;
	struct cg_error error;
};

struct transcript transcribe(struct reading reading);

/* The pieces of a transcript that is not verbose. */
void put_part_begin(FILE *out, const struct cg_names *names, const struct cg_part *part);
void put_record(FILE *out, const struct cg_names *names, const struct cg_part *part,
                const struct cg_record *record);
void put_part_end(FILE *out, const struct cg_part *part);

/* Writes and flushes all that is left in the reader. */
bool copy_items(struct cg_reader *reader, struct cg_writer *writer, struct cg_error *error);

/* These give NULL bytes, or NULL, for input that is refused. */
struct buffer normalized(struct cg_text input, bool spell_names, struct cg_error *error);
struct cg_profile *profile_of(struct cg_names *names, const struct cg_text *inputs, size_t count,
                              struct cg_profile_options options);

#endif
