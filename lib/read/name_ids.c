/* Compressed names: fn=(12) main defines an id, and fn=(12) uses it. */
#include <inttypes.h>
#include <stdio.h>

#include "base/names.h"
#include "read/fields.h"

enum {
	DENSE_IDS = 1 << 20,
	DENSE_IDS_PER_NAME = 8,
	FREE_EXPANSION = 64 << 20,
	EXPANSION_PER_BYTE = 256
};

size_t cg_id_size(struct cg_text text)
{
	if (text.size < 3 || text.bytes[0] != '(')
		return 0;

	const size_t digits = cg_count_digits(cg_text_from(text, 1));
	return digits > 0 && digits + 1 < text.size && text.bytes[digits + 1] == ')' ? digits + 2 : 0;
}

void cg_forget_ids(struct cg_ids *ids)
{
	cg_table_free(ids->sparse);
	ids->sparse = NULL;
	ids->dense.count = 0;
}

/* The dense range only grows, so what it holds is newer than anything in the sparse table. */
static cg_name look_up(const struct cg_ids *ids, uint64_t id)
{
	const uint32_t *dense = ids->dense.items;

	if (id < UINT32_MAX && id + 1 < ids->dense.count && dense[id + 1] != 0)
		return dense[id + 1] - 1;

	const uint32_t row = ids->sparse ? cg_table_find(ids->sparse, &id) : CG_NONE;
	return row == CG_NONE ? CG_NONE : *(cg_name *)cg_table_value(ids->sparse, row);
}

static bool define(struct cg_ids *ids, uint64_t id, cg_name name, uint64_t name_count)
{
	if (id < DENSE_IDS + DENSE_IDS_PER_NAME * name_count) {
		if (!cg_array_extend(&ids->dense, id + 2, sizeof(uint32_t)))
			return false;
		((uint32_t *)ids->dense.items)[id + 1] = name + 1;
		return true;
	}
	if (!ids->sparse)
		ids->sparse = cg_table_new(sizeof id, sizeof name);

	const uint32_t row = ids->sparse ? cg_table_add(ids->sparse, &id) : CG_NONE;
	if (row != CG_NONE)
		*(cg_name *)cg_table_value(ids->sparse, row) = name;
	return row != CG_NONE;
}

static cg_name intern(struct cg_reader *reader, struct cg_text text)
{
	const cg_name name = cg_name_add_or_fail(reader->names, text, &reader->error);

	if (name == CG_NONE)
		cg_break(reader, cg_line_number(reader, reader->at - 1));
	return name;
}

/* Callgrind can use an id that it never defines, and its users still want their profile. */
static cg_name name_for_undefined(struct cg_reader *reader, uint64_t id)
{
	char text[CG_NUMBER_SIZE];
	const uint64_t line = cg_line_number(reader, reader->at - 1);

	if (reader->file.producer != CG_CALLGRIND) {
		cg_set_error(&reader->error, CG_ERROR_SYNTAX, "the id (%" PRIu64 ") is not defined", id);
		cg_break(reader, line);
		return CG_NONE;
	}
	snprintf(text, sizeof text, "???%" PRIu64, id);
	if (!reader->file.warned_of_ids) {
		cg_set_error(&reader->error, CG_ERROR_SYNTAX,
		             "Callgrind left the id (%" PRIu64 ") undefined; such names appear as %s", id,
		             text);
		cg_warn(reader, line);
		reader->file.warned_of_ids = true;
	}
	return intern(reader, cg_text_of(text));
}

static cg_name resolve(struct cg_reader *reader, enum cg_id_space space, uint64_t id)
{
	const cg_name name = look_up(&reader->file.ids[space], id);

	return name != CG_NONE ? name : name_for_undefined(reader, id);
}

/* Takes the id that `rest` starts with off it. */
static bool take_id(struct cg_reader *reader, struct cg_text *rest, uint64_t *id)
{
	const size_t size = cg_id_size(*rest);
	cg_cost value;

	if (!cg_parse_cost(reader, (struct cg_text){rest->bytes + 1, size - 2}, &value))
		return false;
	*id = (uint64_t)value;
	*rest = cg_text_from(*rest, size);
	return true;
}

bool cg_is_nested(struct cg_text name)
{
	size_t size = cg_id_size(name);

	for (bool first = true; size > 0; first = false) {
		name = cg_text_from(name, size);
		if (!cg_text_starts(name, "'"))
			return name.size == 0;
		name = cg_text_from(name, 1);
		size = first ? cg_id_size(name) + cg_count_digits(name) : cg_id_size(name);
	}
	return false;
}

static bool expand_piece(struct cg_reader *reader, struct cg_text *rest)
{
	struct cg_text piece = {rest->bytes, 1};
	uint64_t id;

	if (rest->bytes[0] == '(') {
		const cg_name name =
			take_id(reader, rest, &id) ? resolve(reader, CG_FUNCTION_IDS, id) : CG_NONE;
		if (name == CG_NONE)
			return false;
		piece = cg_name_text(reader->names, name);
	} else {
		*rest = cg_text_from(*rest, 1);
	}
	reader->file.expanded_bytes += piece.size;
	if (reader->file.expanded_bytes > FREE_EXPANSION + EXPANSION_PER_BYTE * reader->file.bytes)
		return cg_reject(reader, CG_ERROR_RESOURCE,
		                 "nested names expand to more than %d times the size of the input",
		                 EXPANSION_PER_BYTE);
	return cg_array_append(&reader->scratch, piece) || cg_reject_memory(reader);
}

static cg_name expand(struct cg_reader *reader, struct cg_text nested)
{
	reader->scratch.count = 0;
	while (nested.size > 0 && reader->scratch.count <= CG_MAX_NAME)
		if (!expand_piece(reader, &nested))
			return CG_NONE;
	return intern(reader, cg_text_trim(cg_array_text(&reader->scratch)));
}

cg_name cg_read_name(struct cg_reader *reader, enum cg_id_space space)
{
	const struct cg_text line = cg_line_text(reader->block, reader->at - 1);
	const char *equals = memchr(line.bytes, '=', line.size);
	struct cg_text rest = cg_text_trim(cg_text_from(line, (size_t)(equals - line.bytes) + 1));
	uint64_t id;

	if (cg_id_size(rest) == 0)
		return intern(reader, rest);
	if (!take_id(reader, &rest, &id))
		return CG_NONE;
	rest = cg_text_trim(rest);
	if (rest.size == 0)
		return resolve(reader, space, id);

	const cg_name name = space == CG_FUNCTION_IDS && cg_is_nested(rest) ? expand(reader, rest)
	                                                                    : intern(reader, rest);
	if (name == CG_NONE || define(&reader->file.ids[space], id, name, cg_name_count(reader->names)))
		return name;
	(void)cg_reject_memory(reader);
	return CG_NONE;
}
