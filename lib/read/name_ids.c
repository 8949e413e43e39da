/* Compressed names: fn=(12) main defines an id, and fn=(12) uses it. */
#include <inttypes.h>
#include <stdio.h>

#include "base/names.h"
#include "read/fields.h"

enum {
	DENSE_IDS = 1 << 20,
	DENSE_IDS_PER_NAME = 8,
	IDS_AT_ONCE = 256,
	NAMINGS_AHEAD = 12,
	CACHE_LINE = 64,
	FREE_EXPANSION = 64 << 20,
	EXPANSION_PER_BYTE = 256
};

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
		if (id + 1 >= ids->dense.count &&
		    !cg_array_extend(&ids->dense, id + IDS_AT_ONCE, sizeof(uint32_t)))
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

static cg_name intern_hashed(struct cg_reader *reader, struct cg_text text, uint32_t hash)
{
	const cg_name name = cg_name_add_hashed(reader->names, text, hash);

	if (name == CG_NONE) {
		cg_explain_name_failure(reader->names, text, &reader->error);
		cg_break(reader, cg_line_number(reader, reader->at - 1));
	}
	return name;
}

static cg_name intern(struct cg_reader *reader, struct cg_text text)
{
	return intern_hashed(reader, text, cg_hash_of(&reader->names->index, text.bytes, text.size));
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

/* A name's text was last in another core's cache, and its slot may be in none. */
HOT_INLINE void prefetch(const struct cg_reader *reader, const struct cg_naming *naming)
{
	const struct cg_hash *index = &reader->names->index;

	__builtin_prefetch(&index->slots[naming->hash & index->mask]);
	for (size_t at = 0; at < naming->name.size + CACHE_LINE; at += CACHE_LINE)
		__builtin_prefetch(naming->name.bytes + at);
}

/* From id to name to function are three cache misses in a row. Here those of many overlap. */
void cg_prefetch_functions(const struct cg_reader *reader)
{
	const struct cg_block *block = reader->block;
	const struct cg_array *dense = &reader->file.ids[CG_FUNCTION_IDS].dense;
	const struct cg_name_entry *entries = reader->names->entries.items;
	const struct cg_identity *identities = reader->names->identities.items;

	if (dense->count == 0 || !identities)
		return;
	for (uint32_t i = 0; i < block->hint_count; i++) {
		const uint32_t id = block->function_ids[i] < dense->count ? block->function_ids[i] : 0;
		const uint32_t name_plus_one = ((const uint32_t *)dense->items)[id];
		const cg_function function = entries[name_plus_one - (name_plus_one != 0)].function;

		__builtin_prefetch(identities + (function != CG_NONE ? function : 0));
	}
}

/* The scanner has split the line, unless it only uses an id. */
static struct cg_naming take_naming(struct cg_reader *reader)
{
	const struct cg_block *block = reader->block;
	const struct cg_naming *namings = block->namings.items;
	const cg_line *line = reader->at - 1;

	while (reader->next_naming < block->namings.count &&
	       block->lines + namings[reader->next_naming].line <= line) {
		const struct cg_naming *naming = &namings[reader->next_naming++];

		if (reader->next_naming + NAMINGS_AHEAD <= block->namings.count)
			prefetch(reader, naming + NAMINGS_AHEAD);
		if (block->lines + naming->line == line)
			return *naming;
	}
	return cg_line_naming(block, line, &reader->names->index);
}

cg_name cg_read_name(struct cg_reader *reader, enum cg_id_space space)
{
	const struct cg_naming naming = take_naming(reader);

	if (naming.form == CG_HUGE_ID) {
		cg_reject_large(reader, naming.name);
		return CG_NONE;
	}
	if (naming.form == CG_NO_ID)
		return intern_hashed(reader, naming.name, naming.hash);
	if (naming.name.size == 0)
		return resolve(reader, space, naming.id);

	const cg_name name = space == CG_FUNCTION_IDS && cg_is_nested(naming.name)
	                         ? expand(reader, naming.name)
	                         : intern_hashed(reader, naming.name, naming.hash);
	if (name == CG_NONE ||
	    define(&reader->file.ids[space], naming.id, name, cg_name_count(reader->names)))
		return name;
	(void)cg_reject_memory(reader);
	return CG_NONE;
}
