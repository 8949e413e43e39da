/* Which function, source file and callee the lines of a body are about: ob=, fl=, fn= and the rest.
 */
#ifndef CG_CONTEXT_H
#define CG_CONTEXT_H

#include "base/names.h"
#include "read/fields.h"

#define CG_UNNAMED_TARGET ((struct cg_identity){CG_NONE, CG_NONE, CG_NONE})

HOT_INLINE bool cg_take_name(struct cg_reader *reader, const cg_line *line, enum cg_id_space space,
                             cg_name *name)
{
	const struct cg_array *dense = &reader->file.ids[space].dense;
	const uint32_t id = cg_mark_number(reader->tokens[*line]);

	if (LIKELY(id < dense->count && ((const uint32_t *)dense->items)[id] != 0)) {
		*name = ((const uint32_t *)dense->items)[id] - 1;
		return true;
	}
	*name = cg_read_name(reader, space);
	return *name != CG_NONE;
}

HOT_INLINE bool cg_find_function(struct cg_reader *reader, struct cg_identity identity,
                                 cg_function *function)
{
	*function = cg_function_find_or_add(reader->names, identity);
	return LIKELY(*function != CG_NONE) || cg_reject_memory(reader);
}

HOT_INLINE void cg_enter_file(struct cg_body *body, cg_name file)
{
	body->function_file = body->source_file = file;
	body->pending = CG_NOT_PENDING;
}

HOT_INLINE void cg_enter_inlined_file(struct cg_reader *reader, cg_name file)
{
	if (reader->file.producer == CG_CALLGRIND) {
		reader->body.pending_file = file;
		reader->body.pending = CG_PENDING;
	} else {
		reader->body.source_file = file;
	}
}

HOT_INLINE bool cg_enter_function(struct cg_reader *reader, cg_name name)
{
	struct cg_body *body = &reader->body;

	if (LIKELY(body->function_file != CG_NONE))
		body->source_file = body->function_file;
	else if (body->pending != CG_NOT_PENDING)
		body->source_file = body->pending_file;
	body->pending = CG_NOT_PENDING;
	body->callee = body->jump = CG_UNNAMED_TARGET;
	return cg_find_function(reader, (struct cg_identity){body->object, body->source_file, name},
	                        &body->function);
}

/* Records before any fn= belong to a function with no name. */
HOT_INLINE bool cg_need_function(struct cg_reader *reader)
{
	struct cg_body *body = &reader->body;

	return LIKELY(body->function != CG_NONE) ||
	       cg_find_function(reader, (struct cg_identity){body->object, body->source_file, 0},
	                        &body->function);
}

/* A self line ends any doubt about the source file. */
HOT_INLINE void cg_settle_file(struct cg_body *body)
{
	if (LIKELY(body->pending == CG_NOT_PENDING))
		return;
	body->source_file = body->pending == CG_PENDING ? body->pending_file : body->source_file;
	body->pending = CG_NOT_PENDING;
}

/* The source file of a call or jump at this position. */
HOT_INLINE cg_name cg_file_at(struct cg_body *body, const uint64_t *position, uint32_t columns)
{
	bool holds = true;

	if (LIKELY(body->pending == CG_NOT_PENDING))
		return body->source_file;
	if (body->pending == CG_PENDING)
		cg_copy_positions(body->pending_position, position, columns);
	UNROLLED
	for (uint32_t column = 0; column < columns; column++)
		holds &= body->pending_position[column] == position[column];
	body->pending = holds ? CG_PENDING_AT_POSITION : CG_NOT_PENDING;
	return holds ? body->pending_file : body->source_file;
}

HOT_INLINE cg_name cg_either(cg_name given, cg_name otherwise)
{
	return given != CG_NONE ? given : otherwise;
}

/* Of a callee that is not `wanted`, only the name is found. */
HOT_INLINE bool cg_resolve_callee(struct cg_reader *reader, bool wanted, struct cg_identity *callee)
{
	struct cg_body *body = &reader->body;
	struct cg_identity implied = {body->object, body->source_file, body->callee.name};

	if (UNLIKELY(implied.name == CG_NONE)) {
		implied = body->last_callee;
		if (implied.name == CG_NONE)
			return cg_reject(reader, CG_ERROR_SYNTAX, "no cfn= line says what is called");
	}
	*callee = implied;
	if (wanted) {
		body->last_callee.object = callee->object = cg_either(body->callee.object, implied.object);
		body->last_callee.file = callee->file = cg_either(body->callee.file, implied.file);
	}
	body->last_callee.name = implied.name;
	body->callee = CG_UNNAMED_TARGET;
	return true;
}

static inline struct cg_identity cg_jump_target(const struct cg_reader *reader)
{
	const struct cg_body *body = &reader->body;
	const struct cg_identity from = cg_function_identity(reader->names, body->function);

	return (struct cg_identity){from.object, cg_either(body->jump.file, body->source_file),
	                            cg_either(body->jump.name, from.name)};
}

#endif
