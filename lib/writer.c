/* Writes parts and records so that they mean the same by the specification and by our reader. */
#include <errno.h>
#include <stdlib.h>

#include "number.h"
#include "reader.h"

enum {
	BUFFER_SIZE = 64 << 10,
	LONGEST_NUMBERS = (CG_MAX_EVENTS + 2 * CG_POSITIONS + 4) * 24, /* the lines of one record */
	MOST_PIECES = 1 << 20 /* that a record is spread over */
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
	char buffer[BUFFER_SIZE + LONGEST_NUMBERS];
};

struct cg_writer *cg_writer_new(const struct cg_names *names, bool spell_names, cg_sink *sink,
                                void *context)
{
	struct cg_writer *writer = cg_allocate(1, sizeof *writer);

	if (!writer)
		return NULL;
	writer->names = names;
	writer->spell_names = spell_names;
	writer->sink = sink;
	writer->context = context;
	writer->at = writer->buffer;
	return writer;
}

void cg_writer_free(struct cg_writer *writer)
{
	if (!writer)
		return;
	for (size_t i = 0; i < COUNT_OF(writer->carried); i++)
		cg_array_free(&writer->carried[i]);
	for (size_t space = 0; space < CG_ID_SPACES; space++)
		cg_array_free(&writer->ids[space]);
	free(writer);
}

/* Bytes. The first failure is kept, and nothing reaches the sink after it. */

#define fail(writer, ...) \
	do { \
		if (!(writer)->failed) \
			cg_set_error(&(writer)->error, __VA_ARGS__); \
		(writer)->failed = true; \
	} while (0)

static bool outcome(const struct cg_writer *writer, struct cg_error *error)
{
	if (UNLIKELY(writer->failed))
		*error = writer->error;
	return !writer->failed;
}

static void send(struct cg_writer *writer, const char *bytes, size_t size)
{
	if (size > 0 && !writer->failed && !writer->sink(writer->context, bytes, size))
		fail(writer, CG_ERROR_IO, "%s", strerror(errno));
}

static void drain(struct cg_writer *writer)
{
	send(writer, writer->buffer, (size_t)(writer->at - writer->buffer));
	writer->at = writer->buffer;
}

/* Returns room for LONGEST_NUMBERS bytes. */
HOT_INLINE char *room(struct cg_writer *writer)
{
	if (UNLIKELY(writer->at > writer->buffer + BUFFER_SIZE))
		drain(writer);
	return writer->at;
}

HOT_INLINE void put_text(struct cg_writer *writer, struct cg_text text)
{
	if (LIKELY(text.size <= LONGEST_NUMBERS)) {
		writer->at = mempcpy(room(writer), text.bytes, text.size);
	} else {
		drain(writer);
		send(writer, text.bytes, text.size);
	}
}

HOT_INLINE void put(struct cg_writer *writer, const char *string)
{
	put_text(writer, (struct cg_text){string, strlen(string)});
}

static void put_cost(struct cg_writer *writer, cg_cost value)
{
	char *at = room(writer);

	writer->at = at + cg_format_cost(at, value);
}

bool cg_write_flush(struct cg_writer *writer, struct cg_error *error)
{
	drain(writer);
	return outcome(writer, error);
}

/* Names */

static void put_line_end(struct cg_writer *writer, struct cg_text text)
{
	if (memchr(text.bytes, '\n', text.size) || cg_text_trim(text).size != text.size)
		fail(writer, CG_ERROR_UNSUPPORTED, "the format cannot hold the blanks in '%.*s'",
		     QUOTED(text));
	put_text(writer, text);
	put(writer, "\n");
}

static void put_name(struct cg_writer *writer, enum cg_id_space space, cg_name name)
{
	struct cg_array *ids = &writer->ids[space];
	const struct cg_text text = cg_name_text(writer->names, name);

	if (name == 0 || (writer->spell_names && cg_id_size(text) == 0)) {
		put_line_end(writer, text);
		return;
	}
	if (name >= ids->count && !cg_array_extend(ids, (size_t)name + 1, sizeof(uint64_t))) {
		fail(writer, CG_ERROR_RESOURCE, "out of memory");
		return;
	}

	uint64_t *id = (uint64_t *)ids->items + name;
	const bool known = !writer->spell_names && *id > writer->earlier_ids[space];
	if (!known)
		*id = writer->spell_names ? 1 : ++writer->last_id[space];

	char *at = room(writer);
	*at++ = '(';
	at = cg_put_decimal(at, *id - writer->earlier_ids[space]);
	writer->at = mempcpy(at, known ? ")\n" : ") ", 2);
	if (known)
		return;
	if (space == CG_FUNCTION_IDS && cg_is_nested(text))
		fail(writer, CG_ERROR_UNSUPPORTED, "the format cannot hold the name %.*s", QUOTED(text));
	put_line_end(writer, text);
}

HOT_INLINE void put_key(struct cg_writer *writer, const char *key, enum cg_id_space space,
                        cg_name name)
{
	put(writer, key);
	put_name(writer, space, name);
}

/* Parts */

static void put_header(struct cg_writer *writer, const struct cg_header *header)
{
	put_text(writer, header->key);
	put(writer, header->value.size > 0 ? ": " : ":");
	put_line_end(writer, header->value);
}

static void put_positions(struct cg_writer *writer)
{
	put(writer, "positions:");
	for (uint32_t column = 0; column < writer->columns; column++) {
		put(writer, " ");
		put(writer, cg_position_name(writer->column_position[column]));
	}
	put(writer, "\n");
}

static void put_events(struct cg_writer *writer, const struct cg_part *part)
{
	put(writer, "events:");
	for (size_t i = 0; i < part->event_count; i++) {
		const struct cg_text name = cg_name_text(writer->names, part->events[i]);

		if (name.size == 0 || strpbrk(name.bytes, " \t\r\n"))
			fail(writer, CG_ERROR_UNSUPPORTED, "an event cannot be named '%.*s'", QUOTED(name));
		put(writer, " ");
		put_text(writer, name);
	}
	put(writer, "\n");
}

static const struct cg_header *last_header(const struct cg_part *part, const char *key)
{
	for (size_t i = part->header_count; i-- > 0;)
		if (cg_text_is(part->headers[i].key, key))
			return &part->headers[i];
	return NULL;
}

/* A reader carries these over from the part before, which need not be the one this part had. */
static void put_carried(struct cg_writer *writer, const struct cg_part *part)
{
	static const char *const keys[COUNT_OF(writer->carried)] = {"creator", "pid", "cmd"};
	const struct cg_text values[] = {part->creator, part->pid, part->command};

	for (size_t i = 0; i < COUNT_OF(keys); i++) {
		const struct cg_header *own = last_header(part, keys[i]);
		const struct cg_text value = own ? own->value : values[i].size ? values[i] : cg_text_of("");

		if (!own && cg_text_compare(value, cg_array_text(&writer->carried[i])) != 0)
			put_header(writer, &(struct cg_header){cg_text_of(keys[i]), value, 0});
		writer->carried[i].count = 0;
		if (!cg_array_append(&writer->carried[i], value))
			fail(writer, CG_ERROR_RESOURCE, "out of memory");
	}
}

static void put_summaries(struct cg_writer *writer, const struct cg_part *part, size_t from,
                          size_t to)
{
	for (size_t i = from; i < to; i++)
		if (cg_text_is(part->headers[i].key, "summary"))
			put_header(writer, &part->headers[i]);
}

static void put_head(struct cg_writer *writer, const struct cg_part *part)
{
	bool owes_positions = !last_header(part, "positions") && part->positions != CG_BIT(CG_LINE);
	size_t first = 0;

	/* A summary: at the very start would count as the previous part's. */
	while (first < part->header_count && cg_is_closing(part->headers[first].key))
		first++;
	owes_positions |= first == part->header_count && part->event_count == 0;
	for (size_t i = first; i < part->header_count; i++) {
		const struct cg_header *header = &part->headers[i];
		const bool is_events = cg_text_is(header->key, "events");

		if (cg_text_is(header->key, "positions") || (is_events && owes_positions)) {
			put_positions(writer);
			owes_positions = false;
		}
		if (is_events)
			put_events(writer, part);
		else if (cg_is_closing(header->key))
			put_summaries(writer, part, i, i + 1);
		else if (!cg_text_is(header->key, "positions"))
			put_header(writer, header);
	}
	if (owes_positions)
		put_positions(writer);
	if (!last_header(part, "events") && part->event_count > 0)
		put_events(writer, part);
	put_summaries(writer, part, 0, first);
}

bool cg_write_begin(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error)
{
	if (part->event_count > CG_MAX_EVENTS)
		return cg_fail(error, CG_ERROR_RESOURCE, "there are more than %d events", CG_MAX_EVENTS);
	memcpy(writer->earlier_ids, writer->last_id, sizeof writer->last_id);
	memset(writer->total, 0, part->event_count * sizeof *writer->total);
	writer->event_count = part->event_count;
	writer->headers_written = part->header_count;
	writer->function = CG_NONE;
	writer->object = writer->parts > 0 && writer->object != 0 ? CG_NONE : 0;
	writer->columns = cg_list_columns(part->positions, writer->column_position);

	put(writer, writer->parts++ == 0 ? "# callgrind format\n" : "\n");
	put_carried(writer, part);
	put_head(writer, part);
	return outcome(writer, error);
}

bool cg_write_end(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error)
{
	put_summaries(writer, part, writer->headers_written, part->header_count);
	put(writer, "\ntotals:");
	for (size_t i = 0; i < writer->event_count; i++) {
		put(writer, " ");
		put_cost(writer, writer->total[i]);
	}
	put(writer, "\n");
	return outcome(writer, error);
}

/* Records */

static void enter_function(struct cg_writer *writer, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(writer->names, function);

	put(writer, "\n");
	if (identity.object != writer->object)
		put_key(writer, "ob=", CG_OBJECT_IDS, identity.object);
	put_key(writer, "fl=", CG_FILE_IDS, identity.file);
	put_key(writer, "fn=", CG_FUNCTION_IDS, identity.name);
	writer->function = function;
	writer->object = identity.object;
	writer->file = writer->firm_file = identity.file;
}

static void enter_file(struct cg_writer *writer, const struct cg_record *record)
{
	const cg_name own = cg_function_identity(writer->names, record->function).file;

	put(writer, record->source_file == own ? "fe=" : "fi=");
	put_name(writer, CG_FILE_IDS, record->source_file);
	writer->file = record->source_file;
	if (record->kind == CG_SELF)
		writer->firm_file = record->source_file;
}

HOT_INLINE char *put_columns(const struct cg_writer *writer, char *at, const uint64_t *positions)
{
	for (uint32_t column = 0; column < writer->columns; column++) {
		at = cg_put_decimal(at, positions[writer->column_position[column]]);
		*at++ = ' ';
	}
	return at;
}

static void put_target(struct cg_writer *writer, const struct cg_record *record)
{
	const struct cg_identity target = cg_function_identity(writer->names, record->target);

	if (record->kind == CG_CALL) {
		put_key(writer, "cob=", CG_OBJECT_IDS, target.object);
		put_key(writer, "cfi=", CG_FILE_IDS, target.file);
		put_key(writer, "cfn=", CG_FUNCTION_IDS, target.name);
		put(writer, "calls=");
	} else {
		if (target.file != writer->file || target.file != writer->firm_file)
			put_key(writer, "jfi=", CG_FILE_IDS, target.file);
		if (target.name != cg_function_identity(writer->names, record->function).name)
			put_key(writer, "jfn=", CG_FUNCTION_IDS, target.name);
		put(writer, record->kind == CG_JUMP ? "jump=" : "jcnd=");
	}

	char *at = room(writer);
	if (record->kind == CG_BRANCH) {
		at = cg_put_decimal(at, (uint64_t)record->taken);
		*at++ = '/';
	}
	at = cg_put_decimal(at, (uint64_t)record->count);
	*at++ = ' ';
	writer->at = put_columns(writer, at, record->target_position);
	writer->at[-1] = '\n';
}

/* How many values to write: zeros at the end go without saying, but for the first. */
HOT_INLINE size_t count_values(const struct cg_writer *writer, const struct cg_record *record)
{
	size_t count = record->kind <= CG_CALL ? writer->event_count : 0;

	while (count > 1 && record->values[count - 1] == 0)
		count--;
	return count;
}

HOT_INLINE void put_record(struct cg_writer *writer, const struct cg_record *record, size_t count)
{
	if (UNLIKELY(record->function != writer->function))
		enter_function(writer, record->function);
	if (UNLIKELY(record->source_file != writer->file || record->source_file != writer->firm_file))
		enter_file(writer, record);
	if (record->kind != CG_SELF)
		put_target(writer, record);

	char *at = put_columns(writer, room(writer), record->position);
	for (size_t i = 0; i < count; i++) {
		const cg_cost value = record->values[i];

		if (UNLIKELY(value < 0))
			*at++ = '-';
		at = cg_put_decimal(at, (uint64_t)cg_magnitude(value));
		*at++ = ' ';
		if (record->kind == CG_SELF)
			writer->total[i] += value;
	}
	at[-1] = '\n';
	writer->at = at;
}

/* Takes as much off a number as one field can hold. */
static cg_cost take_piece(cg_cost *rest)
{
	const cg_cost most = UINT64_MAX;
	const cg_cost piece = *rest > most ? most : *rest < -most ? -most : *rest;

	*rest -= piece;
	return piece;
}

static void put_in_pieces(struct cg_writer *writer, struct cg_record rest, size_t count)
{
	cg_cost values[CG_MAX_EVENTS], rest_values[CG_MAX_EVENTS];
	struct cg_record piece = rest;

	memcpy(rest_values, rest.values, count * sizeof *rest_values);
	piece.values = values;
	for (uint32_t pieces = 0; pieces < MOST_PIECES; pieces++) {
		piece.count = take_piece(&rest.count);
		piece.taken = take_piece(&rest.taken);

		bool more = rest.count != 0 || rest.taken != 0;
		for (size_t i = 0; i < count; i++) {
			values[i] = take_piece(&rest_values[i]);
			more |= rest_values[i] != 0;
		}
		put_record(writer, &piece, count);
		if (!more)
			return;
	}
	fail(writer, CG_ERROR_RESOURCE, "a cost over 2^84 is too large to write");
}

bool cg_write_record(struct cg_writer *writer, const struct cg_record *record,
                     struct cg_error *error)
{
	const size_t count = count_values(writer, record);
	cg_cost bits = record->count | record->taken;

	for (size_t i = 0; i < count; i++)
		bits |= record->values[i];
	if (LIKELY(bits >> 64 == 0))
		put_record(writer, record, count);
	else
		put_in_pieces(writer, *record, count);
	return outcome(writer, error);
}
