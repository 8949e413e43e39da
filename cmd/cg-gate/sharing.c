/* Against a revision, the sides must not share the project's own files: they would always agree. */
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/paths.h"
#include "gate.h"
#include "record/leftovers.h"

/* What ends a path in a command, an option, or a list such as PYTHONPATH or LUA_PATH. */
#define SEPARATORS " \t\n=:;,<>()'\"?*"

/* Tools in hidden directories, such as .venv, are not the project's own. */
bool accepts_program(const void *context, const char *path, struct cg_error *error)
{
	const struct checkout *checkout = context;
	const char *in_work_tree = path_inside(path, checkout->shown_tree);
	struct stat status;

	if (path_inside(path, checkout->tree) || stat(path, &status) != 0)
		return true;

	const int64_t changed = nanoseconds(status.st_ctim);
	if (changed > checkout->build_start && changed <= checkout->build_end)
		return cli_error(error, CG_ERROR_USAGE, NULL, 0,
		                 "both builds write %s, so both sides would run the same code; build it "
		                 "inside the tree",
		                 path);
	return !in_work_tree || *in_work_tree == '.' ||
	       cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "%s is in the work tree, so both sides would run the same code; name it by a "
	                 "relative path",
	                 path);
}

/* A file that the revision lacks, such as ignored data, can only be shared. */
static bool accepts_path(const struct checkout *checkout, const char *path, struct cg_error *error)
{
	char *real = realpath(path, NULL);
	const char *inside = !real ? NULL
	                     : strcmp(real, checkout->shown_tree) == 0
	                         ? "."
	                         : path_inside(real, checkout->shown_tree);
	struct stat status;
	const bool accepted =
		!inside || lstat(cli_format("%s/%s", checkout->revision_tree, inside), &status) != 0 ||
		cli_error(error, CG_ERROR_USAGE, NULL, 0,
	              "the command is given the work tree's '%s', so both sides would use the same "
	              "files; name it by a relative path",
	              inside);

	free(real);
	return accepted;
}

/* The work tree's own name may hold separators, and may follow an option, as in -I/path. */
static bool accepts_paths(const struct checkout *checkout, const char *text, struct cg_error *error)
{
	const size_t tree_size = strlen(checkout->shown_tree);
	bool accepted = true;

	for (const char *at = text; accepted && *at; at++) {
		const size_t known = strncmp(at, checkout->shown_tree, tree_size) == 0 ? tree_size : 0;

		if (!known && at > text && !strchr(SEPARATORS, at[-1]))
			continue;

		char *path = cli_format("%.*s", (int)(known + strcspn(at + known, SEPARATORS)), at);
		accepted = accepts_path(checkout, path, error);
		free(path);
	}
	return accepted;
}

/* `pip install -e` ties a virtual environment to the work tree, by a path in one of these files. */
static bool accepts_python(const struct checkout *checkout, struct cg_text bin,
                           struct cg_error *error)
{
	static const char *const links[] = {"*.pth", "__editable__*.py"};
	glob_t files = {0};
	char *line = NULL;
	size_t room = 0;
	bool accepted = true;

	for (size_t i = 0; cg_text_ends(bin, "/bin/") && i < COUNT_OF(links); i++)
		glob(cli_format("%.*s../lib/python*/site-packages/%s", (int)bin.size, bin.bytes, links[i]),
		     i > 0 ? GLOB_APPEND : 0, NULL, &files);
	for (size_t i = 0; accepted && i < files.gl_pathc; i++) {
		FILE *file = fopen(files.gl_pathv[i], "re");

		while (file && accepted && getline(&line, &room, file) > 0)
			accepted = accepts_paths(checkout, line, error);
		if (file)
			(void)fclose(file);
	}
	free(line);
	globfree(&files);
	return accepted ||
	       cli_error(error, CG_ERROR_USAGE, NULL, 0,
	                 "the Python environment imports from the work tree, as after pip install -e, "
	                 "so both sides would run the same code; have build make an environment");
}

bool accepts_text(const void *context, const char *text, struct cg_error *error)
{
	const struct cg_text program = {text, strcspn(text, " ")};
	const struct cg_text bin = cg_directory_of(program);
	const bool is_python =
		cg_text_starts(cg_base_name(program), "python") ||
		access(cli_format("%.*s../pyvenv.cfg", (int)bin.size, bin.bytes), F_OK) == 0;

	return accepts_paths(context, text, error) &&
	       (!is_python || accepts_python(context, bin, error));
}
