/* Which function, source file and callee the lines of a body are about: ob=, fl=, fn= and the rest.
 */
#ifndef CG_CONTEXT_H
#define CG_CONTEXT_H

#include <string.h>

#include "base/names.h"
#include "read/reader.h"

#define CG_UNNAMED_TARGET ((struct cg_identity){CG_NONE, CG_NONE, CG_NONE})

HOT_INLINE bool cg_take_name(struct cg_reader *reader, cg_token mark, enum cg_id_space space,
                             cg_name *name)
{
	const struct cg_array *dense = &reader->file.ids[space].dense;
	const uint32_t id = cg_mark_number(mark);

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
	body->function_file = body->firm_file = file;
	body->looseness = CG_FIRM;
}

HOT_INLINE void cg_enter_inlined_file(struct cg_reader *reader, cg_name file)
{
	if (reader->file.producer == CG_CALLGRIND) {
		reader->body.loose_file = file;
		reader->body.looseness = CG_LOOSE;
	} else {
		reader->body.firm_file = file;
	}
}

HOT_INLINE bool cg_enter_function(struct cg_reader *reader, cg_name name)
{
	struct cg_body *body = &reader->body;

	if (LIKELY(body->function_file != CG_NONE))
		body->firm_file = body->function_file;
	else if (body->looseness != CG_FIRM)
		body->firm_file = body->loose_file;
	body->looseness = CG_FIRM;
	body->callee = body->jump = CG_UNNAMED_TARGET;
	return cg_find_function(reader, (struct cg_identity){body->object, body->firm_file, name},
	                        &body->function);
}

/* Records before any fn= belong to a function with no name. */
HOT_INLINE bool cg_need_function(struct cg_reader *reader)
{
	struct cg_body *body = &reader->body;

	return LIKELY(body->function != CG_NONE) ||
	       cg_find_function(reader, (struct cg_identity){body->object, body->firm_file, 0},
	                        &body->function);
}

/* A self line ends any doubt about the source file. */
HOT_INLINE void cg_settle_file(struct cg_body *body)
{
	if (LIKELY(body->looseness == CG_FIRM))
		return;
	body->firm_file = body->looseness == CG_LOOSE ? body->loose_file : body->firm_file;
	body->looseness = CG_FIRM;
}

/* The source file of a call or jump at this position. */
HOT_INLINE cg_name cg_file_at(struct cg_body *body, const uint64_t *position, uint32_t columns)
{
	const size_t size = columns * sizeof *position;

	if (LIKELY(body->looseness == CG_FIRM))
		return body->firm_file;
	if (body->looseness == CG_LOOSE)
		memcpy(body->loose_position, position, size);

	const bool holds = memcmp(body->loose_position, position, size) == 0;
	body->looseness = holds ? CG_LOOSE_AT_POSITION : CG_FIRM;
	return holds ? body->loose_file : body->firm_file;
}

HOT_INLINE cg_name cg_either(cg_name given, cg_name otherwise)
{
	return given != CG_NONE ? given : otherwise;
}

/* Settles last_callee, of which only the name is kept up unless calls are `wanted`. */
HOT_INLINE bool cg_resolve_callee(struct cg_reader *reader, bool wanted)
{
	struct cg_body *body = &reader->body;
	struct cg_identity *last = &body->last_callee;
	const bool again = body->callee.name == CG_NONE;

	if (UNLIKELY(again && last->name == CG_NONE))
		return cg_reject(reader, CG_ERROR_SYNTAX, "no cfn= line says what is called");
	if (wanted) {
		last->object = cg_either(body->callee.object, again ? last->object : body->object);
		last->file = cg_either(body->callee.file, again ? last->file : body->firm_file);
	}
	if (LIKELY(!again))
		last->name = body->callee.name;
	body->callee = CG_UNNAMED_TARGET;
	return true;
}

static inline struct cg_identity cg_jump_target(const struct cg_reader *reader)
{
	const struct cg_body *body = &reader->body;
	const struct cg_identity from = cg_function_identity(reader->names, body->function);

	return (struct cg_identity){from.object, cg_either(body->jump.file, body->firm_file),
	                            cg_either(body->jump.name, from.name)};
}

#endif
