/*
 * No header names the build directory. It is taken to be the deepest one that holds main's source,
 * or else the program, and the program's other sources nearby.
 */
#include "baseline.h"

#include <stdlib.h>

#include "print/out.h"

struct build {
	const struct cg_profile *profile;
	const cg_function *functions;
	uint32_t name_count;
	bool *is_file; /* by cg_name */
	cg_name program;
	struct cg_text directory; /* with its last slash; empty if unknown */
};

static struct cg_text text_of(const struct build *build, cg_name name)
{
	return cg_name_text(build->profile->names, name);
}

static struct cg_identity identity_of(const struct build *build, cg_function function)
{
	return build->profile->presence[function]
	           ? cg_function_identity(build->profile->names, build->functions[function])
	           : (struct cg_identity){0};
}

/* Absolute, and not installed with the system or a compiler. */
static bool is_local(struct cg_text path)
{
	static const char *const installed[] = {
		"/usr/include/", "/usr/lib", "/usr/share/", "/usr/local/lib", "/usr/local/include/",
		"/usr/bin/",     "/lib",     "/rustc/",     "/usr/src/debug/"};

	for (size_t i = 0; i < COUNT_OF(installed); i++)
		if (cg_text_starts(path, installed[i]))
			return false;
	return cg_text_starts(path, "/") && !cg_text_starts(base_name(path), "vgpreload_");
}

static struct cg_text directory_of(struct cg_text path)
{
	return (struct cg_text){path.bytes, path.size - base_name(path).size};
}

static struct cg_text shared_directory(struct cg_text a, struct cg_text b)
{
	size_t size = 0;

	while (size < a.size && size < b.size && a.bytes[size] == b.bytes[size])
		size++;
	return directory_of((struct cg_text){a.bytes, size});
}

/* Signs of where the build is, from weak to strong. */
enum sign { NO_SIGN, SOME_OBJECT, SOME_FILE, MAIN_ELSEWHERE, PROGRAM, MAIN_FILE };

static enum sign sign_of(const struct build *build, struct cg_identity identity)
{
	const struct cg_text name = cg_symbol(text_of(build, identity.name));
	const bool is_main =
		cg_text_is(name, "main") || cg_text_is(name, "{main}") || cg_text_is(name, "main.main");

	if (is_local(text_of(build, identity.file)))
		return is_main ? MAIN_FILE : SOME_FILE;
	if (!is_local(text_of(build, identity.object)))
		return is_main ? MAIN_ELSEWHERE : NO_SIGN;
	return is_main || cg_text_is(name, "(below main)") ? PROGRAM : SOME_OBJECT;
}

static void find_start(struct build *build)
{
	struct cg_text start = cg_text_of("");
	enum sign best = NO_SIGN;

	for (cg_function function = 0; function < build->profile->function_count; function++) {
		const struct cg_identity identity = identity_of(build, function);
		const enum sign own = sign_of(build, identity);
		const struct cg_text path =
			text_of(build, own == SOME_OBJECT || own == PROGRAM ? identity.object : identity.file);

		if (own > best || (own == best && own != NO_SIGN && cg_text_compare(path, start) < 0)) {
			best = own;
			start = path;
			build->program = identity.object;
		}
	}
	build->directory = best == MAIN_ELSEWHERE ? cg_text_of("") : directory_of(start);
}

/* Packages in a hidden directory, such as ~/.cargo, are no part of the build. */
static void widen(struct build *build, struct cg_text path)
{
	const struct cg_text shared = shared_directory(build->directory, path);

	if (shared.size > 1 && is_local(path) && path.bytes[shared.size] != '.')
		build->directory = shared;
}

static cg_name add_name(const struct build *build, struct cg_text text)
{
	return cli_need_number(cg_name_add(build->profile->names, text));
}

/* Names hold paths too, as Xdebug's require::/src/lib.php does. */
static cg_name without_directory(const struct build *build, cg_name name, bool anywhere)
{
	const struct cg_text text = text_of(build, name), directory = build->directory;
	const char *found =
		directory.size > 1 ? memmem(text.bytes, text.size, directory.bytes, directory.size) : NULL;

	if (!found || (found != text.bytes && !anywhere))
		return name;

	char *shorter = cli_allocate(text.size, 1);
	const size_t head = (size_t)(found - text.bytes), size = text.size - directory.size;
	memcpy(mempcpy(shorter, text.bytes, head), found + directory.size, size - head);
	name = add_name(build, cg_text_trim((struct cg_text){shorter, size}));
	free(shorter);
	return name;
}

/* A relative path that the profile already holds is another file, and must stay apart. */
static cg_name file_without_directory(const struct build *build, cg_name file)
{
	const cg_name shorter = without_directory(build, file, false);

	if (shorter == file || shorter >= build->name_count || !build->is_file[shorter])
		return shorter;
	return add_name(build, cg_text_of(cli_format("./%s", text_of(build, shorter).bytes)));
}

void drop_build_directory(const struct cg_profile *profile, cg_function *functions)
{
	struct build build = {profile, functions, cg_name_count(profile->names)};

	build.is_file = cli_allocate(build.name_count, sizeof *build.is_file);
	for (cg_function function = 0; function < profile->function_count; function++)
		build.is_file[identity_of(&build, function).file] = true;
	find_start(&build);
	for (cg_function function = 0; function < profile->function_count; function++)
		if (identity_of(&build, function).object == build.program)
			widen(&build, text_of(&build, identity_of(&build, function).file));

	/* A program that was built elsewhere keeps only its own name. */
	const cg_name inside = without_directory(&build, build.program, false);
	const cg_name program = inside != build.program
	                            ? inside
	                            : add_name(&build, base_name(text_of(&build, build.program)));
	for (cg_function function = 0; function < profile->function_count; function++) {
		const struct cg_identity own = identity_of(&build, function);
		const struct cg_identity kept = {
			own.object == build.program ? program : without_directory(&build, own.object, false),
			file_without_directory(&build, own.file),
			without_directory(&build, own.name, true),
		};

		if (profile->presence[function])
			functions[function] = cli_need_number(cg_function_add(profile->names, kept));
	}
}
