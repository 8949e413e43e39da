#include "base/names.h"

#include <stdlib.h>
#include <string.h>

#define SMALLEST_CHUNK ((size_t)64 << 10)
#define LARGEST_CHUNK ((size_t)4 << 20)

struct cg_names *cg_names_new(void)
{
	struct cg_names *names = cg_allocate(1, sizeof *names);

	if (!names)
		return NULL;
	names->namesakes = cg_table_new(sizeof(struct cg_identity), sizeof(cg_function));
	if (!names->namesakes || !cg_hash_init(&names->index) ||
	    cg_name_add(names, cg_text_of("")) == CG_NONE) {
		cg_names_free(names);
		return NULL;
	}
	return names;
}

void cg_names_free(struct cg_names *names)
{
	if (!names)
		return;
	for (size_t i = 0; i < names->chunks.count; i++)
		free(((char **)names->chunks.items)[i]);
	cg_array_free(&names->chunks);
	cg_array_free(&names->entries);
	cg_array_free(&names->identities);
	cg_table_free(names->namesakes);
	cg_hash_free(&names->index);
	free(names);
}

static bool add_chunk(struct cg_names *names, size_t needed)
{
	char **chunk = cg_array_push(&names->chunks, sizeof *chunk);
	size_t size = SMALLEST_CHUNK;

	while (size < needed || (size < names->total_bytes && size < LARGEST_CHUNK))
		size *= 2;
	if (!chunk)
		return false;
	*chunk = malloc(size);
	if (!*chunk)
		return false;
	names->room = *chunk;
	names->room_size = size;
	return true;
}

static const char *store(struct cg_names *names, struct cg_text text)
{
	const size_t needed = text.size + 1;

	if (needed > names->room_size && !add_chunk(names, needed))
		return NULL;

	char *bytes = names->room;
	memcpy(bytes, text.bytes, text.size);
	bytes[text.size] = '\0';
	names->room += needed;
	names->room_size -= needed;
	names->total_bytes += needed;
	return bytes;
}

static bool too_many_bytes(const struct cg_names *names, struct cg_text text)
{
	return names->total_bytes + text.size >= CG_MAX_NAME_BYTES;
}

cg_name cg_name_add_hashed(struct cg_names *names, struct cg_text text, uint32_t hash)
{
	uint32_t cursor = hash;
	cg_name name;

	if (text.size > CG_MAX_NAME)
		return CG_NONE;
	while ((name = cg_hash_next(&names->index, hash, &cursor)) != CG_NONE)
		if (cg_text_compare(cg_name_text(names, name), text) == 0)
			return name;

	name = cg_name_count(names);
	const char *bytes = too_many_bytes(names, text) ? NULL : store(names, text);
	struct cg_name_entry *entry = bytes ? cg_array_push(&names->entries, sizeof *entry) : NULL;
	if (!entry)
		return CG_NONE;
	*entry = (struct cg_name_entry){bytes, (uint32_t)text.size, CG_NONE};
	if (cg_hash_insert(&names->index, hash, name))
		return name;
	names->entries.count--;
	return CG_NONE;
}

cg_name cg_name_add(struct cg_names *names, struct cg_text text)
{
	if (text.size == 0)
		text.bytes = "";
	return cg_name_add_hashed(names, text, cg_hash_of(&names->index, text.bytes, text.size));
}

void cg_explain_name_failure(const struct cg_names *names, struct cg_text text,
                             struct cg_error *error)
{
	if (text.size > CG_MAX_NAME)
		cg_set_error(error, CG_ERROR_RESOURCE, "a name is longer than %zu MiB", CG_MAX_NAME >> 20);
	else if (too_many_bytes(names, text))
		cg_set_error(error, CG_ERROR_RESOURCE, "the names take more than %zu GiB",
		             CG_MAX_NAME_BYTES >> 30);
	else
		cg_fail_memory(error);
}

cg_name cg_name_add_or_fail(struct cg_names *names, struct cg_text text, struct cg_error *error)
{
	const cg_name name = cg_name_add(names, text);

	if (name == CG_NONE)
		cg_explain_name_failure(names, text, error);
	return name;
}

uint32_t cg_name_count(const struct cg_names *names)
{
	return (uint32_t)names->entries.count;
}

struct cg_text cg_name_text(const struct cg_names *names, cg_name name)
{
	const struct cg_name_entry *entries = names->entries.items;

	return (struct cg_text){entries[name].bytes, entries[name].size};
}

int cg_name_compare(const struct cg_names *names, cg_name a, cg_name b)
{
	return a == b ? 0 : cg_text_compare(cg_name_text(names, a), cg_name_text(names, b));
}

uint32_t cg_function_count(const struct cg_names *names)
{
	return (uint32_t)names->identities.count;
}

struct cg_identity cg_function_identity(const struct cg_names *names, cg_function function)
{
	return ((const struct cg_identity *)names->identities.items)[function];
}

struct cg_text cg_function_name(const struct cg_names *names, cg_function function)
{
	return cg_name_text(names, cg_function_identity(names, function).name);
}

/* Where the number of a function that is not the first of its name is kept. */
static cg_function *namesake(struct cg_names *names, struct cg_identity identity)
{
	const uint32_t fresh = cg_table_count(names->namesakes);
	const uint32_t row = cg_table_add(names->namesakes, &identity);
	cg_function *known = row == CG_NONE ? NULL : cg_table_value(names->namesakes, row);

	if (known && row == fresh)
		*known = CG_NONE;
	return known;
}

cg_function cg_function_add_other(struct cg_names *names, cg_name object, cg_name file,
                                  cg_name name)
{
	cg_function *known = &((struct cg_name_entry *)names->entries.items)[name].function;

	if (*known != CG_NONE)
		known = namesake(names, (struct cg_identity){object, file, name});
	if (known && *known == CG_NONE) {
		struct cg_identity *added = cg_array_push(&names->identities, sizeof *added);

		if (!added)
			return CG_NONE;
		*added = (struct cg_identity){object, file, name};
		*known = cg_function_count(names) - 1;
	}
	return known ? *known : CG_NONE;
}

cg_function cg_function_add(struct cg_names *names, struct cg_identity identity)
{
	return cg_function_find_or_add(names, identity);
}

int cg_function_compare(const struct cg_names *names, cg_function a, cg_function b)
{
	const struct cg_identity x = cg_function_identity(names, a);
	const struct cg_identity y = cg_function_identity(names, b);

	if (x.name != y.name)
		return cg_name_compare(names, x.name, y.name);
	if (x.file != y.file)
		return cg_name_compare(names, x.file, y.file);
	return cg_name_compare(names, x.object, y.object);
}
