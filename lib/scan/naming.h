/* The pieces of a line such as fn=(12) main, fn=main or fn=(12). */
#ifndef CG_NAMING_H
#define CG_NAMING_H

#include "base/hash.h"

struct cg_naming {
	struct cg_text name; /* empty if the line only uses an id */
	uint64_t id;
	enum { CG_NO_ID, CG_HAS_ID, CG_HUGE_ID /* `name` holds its digits */ } form;
	uint32_t hash; /* of the name */
	uint32_t line; /* its index in the block */
};

/* The length of the (12) that the text starts with, or 0. */
size_t cg_id_size(struct cg_text text);
/* Gives all but `hash` and `line`, from the text after the =. The 8 bytes before must be readable.
 */
struct cg_naming cg_split_naming(struct cg_text text);

#endif
