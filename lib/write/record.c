/* Writes records so that they mean the same by the specification and by our reader. */
#include "write/writer.h"

enum { MOST_PIECES = 1 << 20 }; /* that a record is spread over */

HOT_INLINE void put_key(struct cg_writer *writer, const char *key, enum cg_id_space space,
                        cg_name name)
{
	cg_put(writer, key);
	cg_put_name(writer, space, name);
}

static void enter_function(struct cg_writer *writer, cg_function function)
{
	const struct cg_identity identity = cg_function_identity(writer->names, function);

	cg_put(writer, "\n");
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

	cg_put(writer, record->source_file == own ? "fe=" : "fi=");
	cg_put_name(writer, CG_FILE_IDS, record->source_file);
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
		cg_put(writer, "calls=");
	} else {
		if (target.file != writer->file || target.file != writer->firm_file)
			put_key(writer, "jfi=", CG_FILE_IDS, target.file);
		if (target.name != cg_function_identity(writer->names, record->function).name)
			put_key(writer, "jfn=", CG_FUNCTION_IDS, target.name);
		cg_put(writer, record->kind == CG_JUMP ? "jump=" : "jcnd=");
	}

	char *at = cg_room(writer);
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

	char *at = put_columns(writer, cg_room(writer), record->position);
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
	cg_spoil(writer, CG_ERROR_RESOURCE, "a cost over 2^84 is too large to write");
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
	return cg_write_outcome(writer, error);
}
