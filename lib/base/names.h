/* The inside of struct cg_names, for the reader to find a function without a call. */
#ifndef CG_NAMES_H
#define CG_NAMES_H

#include "base/hash.h"

struct cg_name_entry {
	const char *bytes;
	uint32_t size;
	cg_function function; /* the first of this name, which is nearly always the only one */
};

struct cg_names {
	struct cg_array entries;
	struct cg_hash index;
	struct cg_array identities;
	struct cg_table *namesakes; /* identity to function, for all but the first of each name */

	struct cg_array chunks; /* they hold the bytes, and never move */
	char *room;
	size_t room_size, total_bytes;
};

/* cg_function_add, for all but a known first function of its name. */
cg_function cg_function_add_other(struct cg_names *names, cg_name object, cg_name file,
                                  cg_name name);

HOT_INLINE cg_function cg_function_find_or_add(struct cg_names *names, struct cg_identity identity)
{
	const struct cg_name_entry *entries = names->entries.items;
	const struct cg_identity *identities = names->identities.items;
	const cg_function first = entries[identity.name].function;

	if (LIKELY(first != CG_NONE && identities[first].file == identity.file &&
	           identities[first].object == identity.object))
		return first;
	return cg_function_add_other(names, identity.object, identity.file, identity.name);
}

/* cg_name_add, given the text's hash for `index`. */
cg_name cg_name_add_hashed(struct cg_names *names, struct cg_text text, uint32_t hash);
void cg_explain_name_failure(const struct cg_names *names, struct cg_text text,
                             struct cg_error *error);
/* cg_name_add, which also says why it failed. */
cg_name cg_name_add_or_fail(struct cg_names *names, struct cg_text text, struct cg_error *error);

#endif
