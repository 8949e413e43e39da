/* The bytes, names and parts of canonical Callgrind text. */
#include "write/writer.h"

#include <errno.h>
#include <stdlib.h>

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

void cg_send(struct cg_writer *writer, const char *bytes, size_t size)
{
	if (size > 0 && !writer->failed && !writer->sink(writer->context, bytes, size))
		cg_spoil(writer, CG_ERROR_IO, "%s", strerror(errno));
}

void cg_drain(struct cg_writer *writer)
{
	cg_send(writer, writer->buffer, (size_t)(writer->at - writer->buffer));
	writer->at = writer->buffer;
}

static void put_cost(struct cg_writer *writer, cg_cost value)
{
	char *at = cg_room(writer);

	writer->at = at + cg_format_cost(at, value);
}

static void put_totals(struct cg_writer *writer, const char *comment)
{
	if (!writer->owes_totals)
		return;
	writer->owes_totals = false;
	cg_put(writer, comment);
	cg_put(writer, "\ntotals:");
	for (size_t i = 0; i < writer->event_count; i++) {
		cg_put(writer, " ");
		put_cost(writer, writer->total[i]);
	}
	cg_put(writer, "\n");
}

bool cg_write_flush(struct cg_writer *writer, struct cg_error *error)
{
	put_totals(writer, "");
	cg_drain(writer);
	return cg_write_outcome(writer, error);
}

/* Names */

static void put_line_end(struct cg_writer *writer, struct cg_text text)
{
	if (memchr(text.bytes, '\n', text.size) || cg_text_trim(text).size != text.size)
		cg_spoil(writer, CG_ERROR_UNSUPPORTED, "the format cannot hold the blanks in '%.*s'",
		         QUOTED(text));
	cg_put_text(writer, text);
	cg_put(writer, "\n");
}

void cg_put_name(struct cg_writer *writer, enum cg_id_space space, cg_name name)
{
	struct cg_array *ids = &writer->ids[space];
	const struct cg_text text = cg_name_text(writer->names, name);

	if (name == 0 || (writer->spell_names && cg_id_size(text) == 0)) {
		put_line_end(writer, text);
		return;
	}
	if (name >= ids->count && !cg_array_extend(ids, (size_t)name + 1, sizeof(uint64_t))) {
		cg_spoil(writer, CG_ERROR_RESOURCE, "out of memory");
		return;
	}

	uint64_t *id = (uint64_t *)ids->items + name;
	const bool known = !writer->spell_names && *id > writer->earlier_ids[space];
	if (!known)
		*id = writer->spell_names ? 1 : ++writer->last_id[space];

	char *at = cg_room(writer);
	*at++ = '(';
	at = cg_put_decimal(at, *id - writer->earlier_ids[space]);
	writer->at = mempcpy(at, known ? ")\n" : ") ", 2);
	if (known)
		return;
	if (space == CG_FUNCTION_IDS && cg_is_nested(text))
		cg_spoil(writer, CG_ERROR_UNSUPPORTED, "the format cannot hold the name %.*s",
		         QUOTED(text));
	put_line_end(writer, text);
}

/* Parts */

static void put_header(struct cg_writer *writer, const struct cg_header *header)
{
	cg_put_text(writer, header->key);
	cg_put(writer, header->value.size > 0 ? ": " : ":");
	put_line_end(writer, header->value);
}

static void put_positions(struct cg_writer *writer)
{
	cg_put(writer, "positions:");
	for (uint32_t column = 0; column < writer->columns; column++) {
		cg_put(writer, " ");
		cg_put(writer, cg_position_name(writer->column_position[column]));
	}
	cg_put(writer, "\n");
}

static void put_events(struct cg_writer *writer, const struct cg_part *part)
{
	cg_put(writer, "events:");
	for (size_t i = 0; i < part->event_count; i++) {
		const struct cg_text name = cg_name_text(writer->names, part->events[i]);

		if (name.size == 0 || strpbrk(name.bytes, " \t\r\n"))
			cg_spoil(writer, CG_ERROR_UNSUPPORTED, "an event cannot be named '%.*s'", QUOTED(name));
		cg_put(writer, " ");
		cg_put_text(writer, name);
	}
	cg_put(writer, "\n");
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
			cg_spoil(writer, CG_ERROR_RESOURCE, "out of memory");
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
	put_totals(writer, "\n" CG_MORE_PARTS_COMMENT);
	memcpy(writer->earlier_ids, writer->last_id, sizeof writer->last_id);
	memset(writer->total, 0, part->event_count * sizeof *writer->total);
	writer->event_count = part->event_count;
	writer->headers_written = part->header_count;
	writer->function = CG_NONE;
	writer->object = writer->parts > 0 && writer->object != 0 ? CG_NONE : 0;
	writer->columns = cg_list_columns(part->positions, writer->column_position);

	cg_put(writer, writer->parts++ == 0 ? "# callgrind format\n" : "\n");
	put_carried(writer, part);
	put_head(writer, part);
	return cg_write_outcome(writer, error);
}

static bool has_format_header(const struct cg_part *part)
{
	for (size_t i = 0; i < part->header_count; i++)
		if (cg_text_is(part->headers[i].key, "desc") &&
		    cg_text_is(part->headers[i].value, CG_FORMAT_HEADER))
			return true;
	return false;
}

bool cg_write_end(struct cg_writer *writer, const struct cg_part *part, struct cg_error *error)
{
	put_summaries(writer, part, writer->headers_written, part->header_count);
	writer->owes_totals = true;
	if (!has_format_header(part))
		put_totals(writer, "");
	return cg_write_outcome(writer, error);
}
