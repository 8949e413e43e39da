/* The inside of a writer, for writer.c and record.c. */
#ifndef CG_WRITER_H
#define CG_WRITER_H

#include "base/number.h"
#include "read/reader.h"

enum {
	CG_WRITE_BUFFER = 64 << 10,
	CG_LONGEST_NUMBERS = (CG_MAX_EVENTS + 2 * CG_POSITIONS + 4) * 24 /* the lines of one record */
};

struct cg_writer {
	const struct cg_names *names;
	bool spell_names;
	cg_sink *sink;
	void *context;
	bool failed;
	struct cg_error error;

	/* Ids count on from part to part, and are written less those of the parts before. */
	struct cg_array ids[CG_ID_SPACES];
	uint64_t last_id[CG_ID_SPACES], earlier_ids[CG_ID_SPACES];

	uint64_t parts;
	bool owes_totals;
	struct cg_array carried[3];
	size_t headers_written, event_count;
	uint32_t columns;
	enum cg_position column_position[CG_POSITIONS];
	cg_function function;
	cg_name object;
	cg_name file;      /* of the next line, by the specification */
	cg_name firm_file; /* of the next line, by Callgrind's own habit */
	cg_cost total[CG_MAX_EVENTS];

	char *at;
	char buffer[CG_WRITE_BUFFER + CG_LONGEST_NUMBERS];
};

/* The first failure is kept, and nothing reaches the sink after it. */
#define cg_spoil(writer, ...) \
	do { \
		if (!(writer)->failed) \
			cg_set_error(&(writer)->error, __VA_ARGS__); \
		(writer)->failed = true; \
	} while (0)

static inline bool cg_write_outcome(const struct cg_writer *writer, struct cg_error *error)
{
	if (UNLIKELY(writer->failed))
		*error = writer->error;
	return !writer->failed;
}

void cg_send(struct cg_writer *writer, const char *bytes, size_t size);
/* Sends the buffer. */
void cg_drain(struct cg_writer *writer);
/* Writes the name, by id if it has one, and ends the line. */
void cg_put_name(struct cg_writer *writer, enum cg_id_space space, cg_name name);

/* Returns room for CG_LONGEST_NUMBERS bytes. */
HOT_INLINE char *cg_room(struct cg_writer *writer)
{
	if (UNLIKELY(writer->at > writer->buffer + CG_WRITE_BUFFER))
		cg_drain(writer);
	return writer->at;
}

HOT_INLINE void cg_put_text(struct cg_writer *writer, struct cg_text text)
{
	if (LIKELY(text.size <= CG_LONGEST_NUMBERS)) {
		writer->at = mempcpy(cg_room(writer), text.bytes, text.size);
	} else {
		cg_drain(writer);
		cg_send(writer, text.bytes, text.size);
	}
}

HOT_INLINE void cg_put(struct cg_writer *writer, const char *string)
{
	cg_put_text(writer, (struct cg_text){string, strlen(string)});
}

#endif
