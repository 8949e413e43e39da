/*
 * No header names the build directory. It is taken to be the deepest one that holds main's source,
 * or else the program, and the program's other sources nearby.
 */
#include <limits.h>
#include <string.h>

#include "view/align.h"
#include "view/baseline.h"

/* Other readers take it for the current directory, and no compiler writes it. */
#define BUILD_MARK ".//"

struct build {
	struct pool *pool;
	const struct cg_profile *profile;
	const cg_function *view;
	cg_name program;
	struct cg_text directory; /* with its last slash; empty if unknown */
};

/* Replaces `from` by `to`, at the start of paths and anywhere in the names of functions. */
struct move {
	struct cg_text from, to;
	cg_name program, new_program;
};

static struct cg_text text_of(const struct build *build, cg_name name)
{
	return cg_name_text(build->profile->names, name);
}

static cg_name add_name(struct cg_names *names, struct cg_text text)
{
	return cli_need_number(cg_name_add(names, text));
}

static struct cg_identity identity_of(const struct build *build, cg_function function)
{
	return build->profile->presence[function]
	           ? cg_function_identity(build->profile->names, build->view[function])
	           : (struct cg_identity){0};
}

/* Moving */

static cg_name moved(const struct build *build, const struct move *move, cg_name name,
                     bool anywhere)
{
	const struct cg_text text = text_of(build, name), from = move->from;
	const size_t size = anywhere || text.size < from.size ? text.size : from.size;
	const char *found = from.size > 1 && memchr(text.bytes, '/', size)
	                        ? memmem(text.bytes, size, from.bytes, from.size)
	                        : NULL;

	if (!found || text.size + move->to.size > CG_MAX_NAME)
		return name;

	const size_t head = (size_t)(found - text.bytes), tail = text.size - head - from.size;
	char *bytes = pool_allocate(build->pool, head + move->to.size + tail, 1);
	memcpy(mempcpy(mempcpy(bytes, text.bytes, head), move->to.bytes, move->to.size),
	       found + from.size, tail);
	return add_name(build->profile->names, (struct cg_text){bytes, head + move->to.size + tail});
}

/* `known` holds the result for each path that was met. */
static cg_name moved_path(const struct build *build, const struct move *move, cg_name *known,
                          cg_name path)
{
	if (known[path] == 0)
		known[path] = moved(build, move, path, false);
	return known[path];
}

static void move_functions(const struct build *build, const struct move *move, cg_function *view)
{
	struct cg_names *names = build->profile->names;
	cg_name *known = pool_allocate(build->pool, cg_name_count(names), sizeof *known);

	for (cg_function function = 0; function < build->profile->function_count; function++) {
		const struct cg_identity own = identity_of(build, function);
		const cg_name object = moved_path(build, move, known, own.object);
		const struct cg_identity new = {
			own.object == move->program && object == own.object ? move->new_program : object,
			moved_path(build, move, known, own.file),
			moved(build, move, own.name, true),
		};

		if (memcmp(&own, &new, sizeof own) != 0)
			view[function] = cli_need_number(cg_function_add(names, new));
	}
}

/* Lists each object and source file once. */
static struct cg_table *paths_of(struct pool *pool, const struct cg_profile *profile)
{
	struct cg_table *paths = pool_table(pool, sizeof(cg_name), 0);

	for (cg_function function = 0; function < profile->function_count; function++) {
		const struct cg_identity identity = cg_function_identity(profile->names, function);

		if (profile->presence[function]) {
			cli_need_number(cg_table_add(paths, &identity.object));
			cli_need_number(cg_table_add(paths, &identity.file));
		}
	}
	return paths;
}

static cg_name path_at(const struct cg_table *paths, uint32_t row)
{
	return *(const cg_name *)cg_table_key(paths, row);
}

/* Finding the directory */

/* Absolute, and not installed with the system or a compiler. */
static bool is_local(struct cg_text path)
{
	static const char *const installed[] = {"/usr/bin/", "/usr/share/", "/usr/local/lib",
	                                        "/usr/local/include/"};

	if (!cg_text_starts(path, "/") || is_system_path(path))
		return false;
	for (size_t i = 0; i < COUNT_OF(installed); i++)
		if (cg_text_starts(path, installed[i]))
			return false;
	return !cg_text_starts(cg_base_name(path), "vgpreload_");
}

/* Signs of where the build is, from weak to strong. */
enum sign { NO_SIGN, SOME_OBJECT, SOME_FILE, MAIN_ELSEWHERE, PROGRAM, MAIN_FILE, MARK };

/* What a path is. */
enum { SEEN = 1, LOCAL = 2, MARKED = 4 };

static uint8_t kind_of(const struct build *build, uint8_t *kinds, cg_name path)
{
	if (kinds[path] == 0)
		kinds[path] = SEEN | (is_local(text_of(build, path)) ? LOCAL : 0) |
		              (cg_text_starts(text_of(build, path), BUILD_MARK) ? MARKED : 0);
	return kinds[path];
}

static bool is_named(struct cg_text name, const char *symbol)
{
	return name.bytes[0] == symbol[0] && cg_take_prefix(&name, symbol) &&
	       (name.size == 0 || name.bytes[0] == '\'');
}

static enum sign sign_of(const struct build *build, uint8_t *kinds, struct cg_identity identity)
{
	const struct cg_text name = text_of(build, identity.name);
	const bool is_main =
		is_named(name, "main") || is_named(name, "{main}") || is_named(name, "main.main");
	const uint8_t file = kind_of(build, kinds, identity.file);
	const uint8_t object = kind_of(build, kinds, identity.object);

	if ((file | object) & MARKED)
		return MARK;
	if (file & LOCAL)
		return is_main ? MAIN_FILE : SOME_FILE;
	if (!(object & LOCAL))
		return is_main ? MAIN_ELSEWHERE : NO_SIGN;
	return is_main || is_named(name, "(below main)") ? PROGRAM : SOME_OBJECT;
}

/* False if the directory has been taken out already. */
static bool find_start(struct build *build, uint8_t *kinds)
{
	cg_name start = 0;
	enum sign best = NO_SIGN;

	for (cg_function function = 0; function < build->profile->function_count; function++) {
		const struct cg_identity identity = identity_of(build, function);
		const enum sign own = sign_of(build, kinds, identity);
		const cg_name path = own == SOME_OBJECT || own == PROGRAM ? identity.object : identity.file;

		if (own > best || (own == best && own != NO_SIGN && path != start &&
		                   cg_name_compare(build->profile->names, path, start) < 0)) {
			best = own;
			start = path;
			build->program = identity.object;
		}
	}
	build->directory = cg_directory_of(text_of(build, best == MAIN_ELSEWHERE ? 0 : start));
	return best != MARK;
}

/* Packages in a hidden directory, such as ~/.cargo, are no part of the build. */
static void widen(struct build *build, struct cg_text path)
{
	size_t size = 0;

	while (size < path.size && size < build->directory.size &&
	       path.bytes[size] == build->directory.bytes[size])
		size++;

	const struct cg_text shared = cg_directory_of((struct cg_text){path.bytes, size});
	if (shared.size > 1 && path.bytes[shared.size] != '.')
		build->directory = shared;
}

void baseline_drop_paths(const struct cg_profile *profile, cg_function *view)
{
	struct build build = {pool_new(), profile, view};
	uint8_t *kinds = pool_allocate(build.pool, cg_name_count(profile->names), sizeof *kinds);

	if (find_start(&build, kinds)) {
		for (cg_function function = 0; function < profile->function_count; function++) {
			const struct cg_identity identity = identity_of(&build, function);

			if (identity.object == build.program && kinds[identity.file] & LOCAL)
				widen(&build, text_of(&build, identity.file));
		}
		/* A program that was built elsewhere keeps only its own name. */
		move_functions(
			&build,
			&(struct move){build.directory, cg_text_of(BUILD_MARK), build.program,
		                   add_name(profile->names, cg_base_name(text_of(&build, build.program)))},
			view);
	}
	pool_free(build.pool);
}

/* Putting it back */

/* The directory under which the other profile has most of the marked paths. */
static struct cg_text elect_directory(const struct build *build, const struct cg_table *own,
                                      const struct cg_table *others)
{
	struct cg_names *names = build->profile->names;
	struct cg_table *endings = pool_table(build->pool, sizeof(cg_name), 0);
	struct cg_table *votes = pool_table(build->pool, sizeof(cg_name), sizeof(uint32_t));
	cg_name best = add_name(names, cg_text_of(BUILD_MARK));
	uint32_t most = 0;

	for (uint32_t row = 0; row < cg_table_count(own); row++) {
		struct cg_text path = text_of(build, path_at(own, row));

		if (cg_take_prefix(&path, BUILD_MARK))
			cli_need_number(cg_table_add(endings, &(cg_name){add_name(names, path)}));
	}
	for (uint32_t row = 0; cg_table_count(endings) > 0 && row < cg_table_count(others); row++) {
		const struct cg_text path = text_of(build, path_at(others, row));

		for (size_t at = 1; at < path.size && at < PATH_MAX; at++) {
			if (path.bytes[at - 1] != '/' ||
			    cg_table_find(endings, &(cg_name){add_name(names, cg_text_from(path, at))}) ==
			        CG_NONE)
				continue;

			const cg_name directory = add_name(names, (struct cg_text){path.bytes, at});
			uint32_t *count =
				cg_table_value(votes, cli_need_number(cg_table_add(votes, &directory)));
			if (++*count > most ||
			    (*count == most && cg_name_compare(names, directory, best) < 0)) {
				most = *count;
				best = directory;
			}
		}
	}
	return text_of(build, best);
}

/* Finds the program that kept only its name, among the other's objects. */
static void find_program(const struct build *build, const struct cg_table *own,
                         const struct cg_profile *other, struct move *move)
{
	cg_name last = 0;

	for (cg_function function = 0; function < other->function_count; function++) {
		const cg_name object = cg_function_identity(other->names, function).object;

		if (!other->presence[function] || object == last)
			continue;
		last = object;

		const cg_name base = add_name(other->names, cg_base_name(text_of(build, object)));
		if (base != object && cg_table_find(own, &base) != CG_NONE &&
		    cg_table_find(own, &object) == CG_NONE) {
			move->program = base;
			move->new_program = object;
			return;
		}
	}
}

void baseline_restore_paths(const struct cg_profile *profile, cg_function *view,
                            const struct cg_profile *other)
{
	const struct build build = {pool_new(), profile, view};
	const struct cg_table *own = paths_of(build.pool, profile);
	struct move move = {cg_text_of(BUILD_MARK),
	                    elect_directory(&build, own, paths_of(build.pool, other))};

	find_program(&build, own, other, &move);
	move_functions(&build, &move, view);
	pool_free(build.pool);
}
