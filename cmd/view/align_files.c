/* Which source file of BEFORE is which of AFTER, and which of the patch. */
#include "cli/paths.h"
#include "view/align_parts.h"

/* Paths that agree in this many last components are not told apart by more. */
enum { DEEPEST_PATH = 12 };

struct bearers {
	uint32_t count[SIDES];
	cg_name name[SIDES];
};

static bool is_single(const struct aligner *aligner, size_t side, cg_name name)
{
	return aligner->first_detail[side][name] != CG_NONE && !aligner->file_of[side][name];
}

bool is_system_path(struct cg_text path)
{
	static const char *const starts[] = {
		"/usr/include/", "/usr/lib",     "/usr/bin/../",    "/lib/",       "/lib64/",
		"/rustc/",       "/rust/deps/",  "/usr/src/rustc-", "/nix/store/", "/usr/local/go/",
		"/opt/rh/",      "php:internal", "/usr/src/debug/", "[kernel",
	};
	static const char *const pieces[] = {"/.cargo/registry/", "/go/pkg/mod/", "/include/c++/",
	                                     "/site-packages/"};

	for (size_t i = 0; i < COUNT_OF(starts); i++)
		if (cg_text_starts(path, starts[i]))
			return true;
	for (size_t i = 0; i < COUNT_OF(pieces); i++)
		if (cg_text_find(path, pieces[i]))
			return true;
	return false;
}

/* Debian names the C library's sources by relative paths, which only their object gives away. */
static bool in_library(const struct aligner *aligner, size_t side, cg_name name)
{
	const struct cg_text path = cg_name_text(aligner->names, name);
	const cg_function user =
		cg_profile_detail(aligner->graphs[side]->profile, aligner->first_detail[side][name])
			.function;

	return is_system_path(path) ||
	       (!cg_text_starts(path, "/") &&
	        is_system_path(
				cg_name_text(aligner->names, cg_function_identity(aligner->names, user).object)));
}

static struct aligned_file *add_file(struct aligner *aligner, cg_name before, cg_name after)
{
	struct aligned_file *file = &aligner->alignment.files[aligner->alignment.file_count++];

	*file = (struct aligned_file){after == CG_NONE ? before : after, {before, after}};
	file->lines = pool_allocate(aligner->pool, 0, sizeof *file->lines);
	file->in_library = in_library(aligner, after != CG_NONE, file->name);
	for (size_t side = 0; side < SIDES; side++)
		if (file->names[side] != CG_NONE)
			aligner->file_of[side][file->names[side]] = file;
	return file;
}

static void pair_by_ending(struct aligner *aligner, const cg_name *files, size_t count,
                           size_t depth)
{
	struct cg_names *endings = cli_need(cg_names_new());
	struct cg_table *table = cli_need(cg_table_new(sizeof(cg_name), sizeof(struct bearers)));

	for (size_t i = 0; i < count * SIDES; i++) {
		const cg_name name = files[i / SIDES];

		if (!is_single(aligner, i % SIDES, name))
			continue;

		const cg_name ending = cli_need_number(
			cg_name_add(endings, cg_path_ending(cg_name_text(aligner->names, name), depth)));
		struct bearers *bearers =
			cg_table_value(table, cli_need_number(cg_table_add(table, &ending)));
		bearers->count[i % SIDES]++;
		bearers->name[i % SIDES] = name;
	}
	for (uint32_t row = 0; row < cg_table_count(table); row++) {
		const struct bearers *bearers = cg_table_value(table, row);

		if (bearers->count[BEFORE] == 1 && bearers->count[AFTER] == 1)
			add_file(aligner, bearers->name[BEFORE], bearers->name[AFTER]);
	}
	cg_table_free(table);
	cg_names_free(endings);
}

/* The patch */

/* The file of one side that a path of the patch means. */
struct meaning {
	cg_name name;
	size_t excess; /* the bytes of the name that precede the path */
};

/*
 * A name means the longest path of the patch that it ends with. Of several names that end with one
 * path, the shortest is meant: /build/util.c for util.c, and not /build/test/util.c.
 */
static struct meaning *match_patch(const struct aligner *aligner, const struct patch *patch,
                                   const cg_name *files, size_t count, size_t side)
{
	struct meaning *meanings = pool_allocate(aligner->pool, patch->file_count, sizeof *meanings);
	struct pool *pool = pool_new();
	struct cg_names *paths = cli_need(cg_names_new());
	size_t *file_of = pool_allocate(pool, patch->file_count + 1, sizeof *file_of);

	for (size_t i = 0; i < patch->file_count; i++) {
		const char *path = patch->files[i].path[side];

		meanings[i] = (struct meaning){CG_NONE, SIZE_MAX};
		file_of[cli_need_number(
			cg_name_add(paths, cg_text_of(path_tidy(pool, path ? path : ""))))] = i;
	}

	const uint32_t known = cg_name_count(paths);
	for (size_t i = 0; i < count; i++) {
		const struct cg_text whole =
			cg_text_of(path_tidy(pool, cg_name_text(aligner->names, files[i]).bytes));
		struct cg_text rest = cg_path_ending(whole, DEEPEST_PATH);
		cg_name path = known;

		if (aligner->first_detail[side][files[i]] == CG_NONE || in_library(aligner, side, files[i]))
			continue;
		while (rest.size > 0 && (path = cg_name_add(paths, rest)) >= known)
			cg_take_until(&rest, '/');
		if (path < known && whole.size - rest.size < meanings[file_of[path]].excess)
			meanings[file_of[path]] = (struct meaning){files[i], whole.size - rest.size};
	}
	cg_names_free(paths);
	pool_free(pool);
	return meanings;
}

static void pair_by_patch(struct aligner *aligner, const struct patch *patch, const cg_name *files,
                          size_t count)
{
	const struct meaning *before = match_patch(aligner, patch, files, count, BEFORE);
	const struct meaning *after = match_patch(aligner, patch, files, count, AFTER);

	for (size_t i = 0; i < patch->file_count; i++)
		if (before[i].name != CG_NONE || after[i].name != CG_NONE)
			add_file(aligner, before[i].name, after[i].name)->patched = &patch->files[i];
	aligner->trusts_patch = aligner->alignment.file_count > 0;
}

void pair_source_files(struct aligner *aligner, const struct patch *patch)
{
	cg_name *files = NULL;
	size_t count = 0;

	for (cg_name name = 0; name < aligner->name_count; name++) {
		if (aligner->first_detail[BEFORE][name] == CG_NONE &&
		    aligner->first_detail[AFTER][name] == CG_NONE)
			continue;
		files = pool_grow(aligner->pool, files, count, sizeof *files);
		files[count++] = name;
	}
	aligner->alignment.files =
		pool_allocate(aligner->pool, SIDES * count, sizeof(struct aligned_file));
	for (size_t side = 0; side < SIDES; side++)
		aligner->file_of[side] =
			pool_allocate(aligner->pool, aligner->name_count, sizeof(struct aligned_file *));
	if (patch)
		pair_by_patch(aligner, patch, files, count);
	for (size_t i = 0; i < count; i++)
		if (is_single(aligner, BEFORE, files[i]) && is_single(aligner, AFTER, files[i]))
			add_file(aligner, files[i], files[i]);
	for (size_t depth = DEEPEST_PATH; depth > 0; depth--)
		pair_by_ending(aligner, files, count, depth);
	for (size_t i = 0; i < count; i++) {
		if (is_single(aligner, BEFORE, files[i]))
			add_file(aligner, files[i], CG_NONE);
		if (is_single(aligner, AFTER, files[i]))
			add_file(aligner, CG_NONE, files[i]);
	}
}
