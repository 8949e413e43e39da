/* Paths as text. Nothing here touches a file. */
#include "cg.h"

static bool is_in_component(char c)
{
	return c != '/' && c != '\\';
}

struct cg_text cg_base_name(struct cg_text path)
{
	return cg_text_from(path, path.size - cg_count_trailing(path, is_in_component));
}

struct cg_text cg_directory_of(struct cg_text path)
{
	return (struct cg_text){path.bytes, path.size - cg_base_name(path).size};
}

/* The directory, without its last separator. */
static struct cg_text parent_of(struct cg_text path)
{
	path = cg_directory_of(path);
	path.size -= path.size > 0;
	return path;
}

struct cg_text cg_path_ending(struct cg_text path, size_t count)
{
	struct cg_text rest = path;

	for (; count > 1 && rest.size > 0; count--)
		rest = parent_of(rest);
	return cg_text_from(path, cg_directory_of(rest).size);
}

size_t cg_common_ending(struct cg_text a, struct cg_text b)
{
	size_t count = 0;

	for (; cg_base_name(a).size > 0 && cg_text_compare(cg_base_name(a), cg_base_name(b)) == 0;
	     a = parent_of(a), b = parent_of(b))
		count++;
	return count;
}
