#include "cli/paths.h"

#include <string.h>

#include "cli/cli.h"

/* Paths that agree in more components than this are shown whole. It bounds the work for each. */
enum { MOST_COMPONENTS = 8 };

struct path_endings {
	struct cg_names *names;
	struct cg_table *owners; /* an ending to the one path that has it, or to CG_NONE */
};

char *path_tidy(struct pool *pool, const char *path)
{
	char *tidy = pool_allocate(pool, strlen(path) + 2, 1);
	char *const start = *path == '/' ? stpcpy(tidy, "/") : tidy;
	char *end = start, *firm = start; /* what lies before `firm` is .. alone, and stays */

	for (size_t size; *path; path += size + (path[size] == '/')) {
		size = strcspn(path, "/");

		const struct cg_text component = {path, size};
		const bool up = cg_text_is(component, "..");
		if (up && end > firm) {
			for (end--; end > firm && end[-1] != '/';)
				end--;
		} else if (size > 0 && !cg_text_is(component, ".") && !(up && start > tidy)) {
			end = stpcpy(mempcpy(end, path, size), "/");
			firm = up ? end : firm;
		}
	}
	*(end > start ? end - 1 : end) = '\0';
	return tidy;
}

const char *path_inside(const char *path, const char *directory)
{
	const size_t size = strcmp(directory, "/") == 0 ? 0 : strlen(directory);

	return strncmp(path, directory, size) == 0 && path[size] == '/' ? path + size + 1 : NULL;
}

struct path_endings *path_endings_new(struct pool *pool, struct cg_names *names)
{
	struct path_endings *endings = pool_allocate(pool, 1, sizeof *endings);

	*endings = (struct path_endings){names, pool_table(pool, sizeof(cg_name), sizeof(cg_name))};
	return endings;
}

static cg_name ending_of(const struct path_endings *endings, cg_name path, size_t count)
{
	const struct cg_text ending = cg_path_ending(cg_name_text(endings->names, path), count);

	return cli_need_number(cg_name_add(endings->names, ending));
}

void path_endings_add(struct path_endings *endings, cg_name path)
{
	for (size_t count = 1; path != 0 && count <= MOST_COMPONENTS; count++) {
		const cg_name ending = ending_of(endings, path, count);
		cg_name *owner = cg_table_value(endings->owners,
		                                cli_need_number(cg_table_add(endings->owners, &ending)));

		/* Only a path that was added before can own an ending already. */
		if (*owner == path)
			return;
		*owner = *owner == 0 ? path : CG_NONE;
		if (ending == path)
			return;
	}
}

struct cg_text path_ending(const struct path_endings *endings, cg_name path)
{
	for (size_t count = 1; count <= MOST_COMPONENTS; count++) {
		const cg_name ending = ending_of(endings, path, count);
		const uint32_t row = cg_table_find(endings->owners, &ending);

		if (row == CG_NONE || *(const cg_name *)cg_table_value(endings->owners, row) == path)
			return cg_name_text(endings->names, ending);
	}
	return cg_name_text(endings->names, path);
}
