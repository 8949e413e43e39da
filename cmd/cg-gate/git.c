#include "git.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/spawn.h"
#include "record/scratch.h"
#include "record/supervise.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* These overrule whatever the user has configured. */
#define PLAIN_DIFF "--patch", "-U0", "-M", "--no-color", "--no-ext-diff", "--no-textconv"

enum { MOST_WORDS = 24 };

static struct spawned git_in(struct pool *pool, const char *directory, const char *const *words)
{
	const char *argv[MOST_WORDS] = {"git", "--literal-pathspecs", "-C", directory};
	struct spawned result = {.status = -1, .output = {""}};

	for (size_t i = 4; *words; i++)
		argv[i] = *words++;
	if (!spawn(pool, argv, &result))
		result.errors = errno == ENOENT ? "git is not on PATH" : strerror(errno);
	return result;
}

/* The output less its last newline, or NULL if git fails. */
static const char *ask(const char *directory, const char *const *words)
{
	struct spawned result = git_in(pool_new(), directory, words);

	cg_take_suffix(&result.output, "\n");
	return result.status == 0 ? cli_format("%.*s", (int)result.output.size, result.output.bytes)
	                          : NULL;
}

static struct cg_text demand(const char *directory, const char *const *words)
{
	const struct spawned result = git_in(pool_new(), directory, words);

	if (result.status != 0)
		cli_fail_at(CG_ERROR_IO, directory, 0, "git failed: %s", result.errors);
	return result.output;
}

struct repository git_find(const char *directory)
{
	/* git sets these for hooks and aliases. They would follow us into submodules and copies. */
	unsetenv("GIT_DIR");
	unsetenv("GIT_WORK_TREE");
	unsetenv("GIT_INDEX_FILE");

	const struct spawned result =
		git_in(pool_new(), directory, WORDS("rev-parse", "--show-toplevel", "--show-prefix"));
	if (result.status != 0)
		return (struct repository){.problem = result.errors};

	struct cg_text rest = result.output;
	const struct cg_text top = cg_take_until(&rest, '\n'), prefix = cg_take_until(&rest, '\n');
	return (struct repository){cli_format("%.*s", (int)top.size, top.bytes),
	                           cli_format("%.*s", (int)prefix.size, prefix.bytes)};
}

/* Revisions */

static bool is_shallow(const char *top)
{
	const char *answer = ask(top, WORDS("rev-parse", "--is-shallow-repository"));

	return answer && strcmp(answer, "true") == 0;
}

/* Arguments for git fetch that bring a branch, tag or commit under the name that it was given. */
static const char *what_to_fetch(const char *top, const char *name)
{
	const int size = (int)strcspn(name, "/");

	if (strlen(name) >= 40 && cg_consists_of(cg_text_of(name), cg_is_hex))
		return cli_format("origin %s", name);
	if (name[size] && ask(top, WORDS("config", cli_format("remote.%.*s.url", size, name))))
		return cli_format("%.*s %s:refs/remotes/%s", size, name, name + size + 1, name);
	return cli_format("origin %s:%s", name, name);
}

static const char *find_commit(const char *top, const char *revision)
{
	return ask(top, WORDS("rev-parse", "--verify", "--quiet", "--end-of-options",
	                      cli_format("%s^{commit}", revision)));
}

const char *git_resolve(const char *top, const char *revision)
{
	const char *commit = find_commit(top, revision);

	if (commit)
		return commit;
	if (!is_shallow(top))
		cli_fail_usage("'%s' is no revision of %s; if it is the remote's, git fetch it", revision,
		               top);

	/* An ancestor, or a commit given by the start of its id, can be found only in the history. */
	const char *name = cli_format("%.*s", (int)strcspn(revision, "~^"), revision);
	const bool is_short_id = strlen(name) < 40 && cg_consists_of(cg_text_of(name), cg_is_hex);
	const bool is_here = is_short_id || find_commit(top, name);
	cli_fail_usage("this shallow clone of %s lacks '%s'; run there: git fetch %s %s", top, revision,
	               is_short_id || strcmp(name, revision) != 0 ? "--unshallow" : "--depth=1",
	               is_here ? "origin" : what_to_fetch(top, name));
}

/* Copies. NOLINTBEGIN(misc-no-recursion): these go only as deep as submodules nest. */

static bool is_work_tree(const char *directory)
{
	return access(cli_format("%s/.git", directory), F_OK) == 0;
}

void git_copy_commit(const char *top, const char *commit, const char *copy, const char *scratch)
{
	const char *index = cli_format("%s/index", scratch), *prefix = cli_format("%s/", copy);

	if (!make_parents(prefix))
		cli_fail_errno(copy);
	unlink(index);
	setenv("GIT_INDEX_FILE", index, true);
	/* A split index would leave its other half in the repository. */
	demand(top, WORDS("-c", "core.splitIndex=false", "-c", "core.sparseCheckout=false", "read-tree",
	                  "--no-recurse-submodules", commit));
	demand(top, WORDS("checkout-index", "--all", "--prefix", prefix));
	unsetenv("GIT_INDEX_FILE");

	/* Each entry reads "MODE TYPE ID\tPATH". A submodule that is not checked out stays empty. */
	for (struct cg_text rest = demand(top, WORDS("ls-tree", "-r", "-z", commit)); rest.size > 0;) {
		struct cg_text entry = cg_take_until(&rest, '\0');

		if (!cg_take_prefix(&entry, "160000 commit "))
			continue;

		const struct cg_text id = cg_take_until(&entry, '\t');
		const char *module = cli_format("%s/%s", top, entry.bytes);
		if (is_work_tree(module))
			git_copy_commit(module, git_resolve(module, cli_format("%.*s", (int)id.size, id.bytes)),
			                cli_format("%s%s", prefix, entry.bytes), scratch);
	}
}

/* With `dated`, the copy keeps the time at which the file was last changed. */
static bool copy_file(const char *from, const char *to, const struct stat *status, bool dated)
{
	const int source = open(from, O_RDONLY | O_CLOEXEC);
	const int target = open(to, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, status->st_mode & 0777);

	if (source < 0 || target < 0)
		return false;
	while (relay(source, target, to))
		continue;
	if (dated)
		futimens(target, (struct timespec[]){status->st_atim, status->st_mtim});
	close(source);
	return close(target) == 0;
}

static bool copy_link(const char *from, const char *to, const struct stat *status)
{
	char *target = cli_allocate((size_t)status->st_size + 1, 1);

	return readlink(from, target, (size_t)status->st_size) >= 0 && symlink(target, to) == 0;
}

static void copy_entry(const char *from, const char *to, bool dated)
{
	struct stat status;

	/* A tracked file may have been deleted. */
	if (lstat(from, &status) != 0)
		return;
	if (!make_parents(S_ISDIR(status.st_mode) ? cli_format("%s/", to) : to) ||
	    (S_ISREG(status.st_mode) && !copy_file(from, to, &status, dated)) ||
	    (S_ISLNK(status.st_mode) && !copy_link(from, to, &status)))
		cli_fail_at(CG_ERROR_IO, from, 0, "cannot copy it to %s: %s", to, strerror(errno));
	if (S_ISDIR(status.st_mode) && is_work_tree(from))
		git_copy_work_tree(from, to);
}

static void copy_entries(const char *top, const char *copy, struct cg_text paths, bool dated)
{
	while (paths.size > 0) {
		const char *path = cg_take_until(&paths, '\0').bytes;

		copy_entry(cli_format("%s/%s", top, path), cli_format("%s/%s", copy, path), dated);
	}
}

/* An untracked file may be a product of an old build, so it must not look newer than its sources.
 */
void git_copy_work_tree(const char *top, const char *copy)
{
	if (!make_parents(cli_format("%s/", copy)))
		cli_fail_errno(copy);
	copy_entries(top, copy, demand(top, WORDS("ls-files", "-z", "--others", "--exclude-standard")),
	             true);
	copy_entries(top, copy, demand(top, WORDS("ls-files", "-z", "--cached")), false);
}

/* NOLINTEND(misc-no-recursion) */

/* Patches */

static const struct patch *diff(const char *directory, const char *const *words)
{
	struct pool *pool = pool_new();
	const struct spawned result = git_in(pool, directory, words);
	struct cg_error error;

	/* With --no-index, 1 means that there are differences. */
	if (result.status != 0 && result.status != 1) {
		cli_note("causes are found without git's diff, which failed: %s", result.errors);
		return NULL;
	}

	const struct patch *patch = patch_parse(pool, result.output, "git diff", &error);
	if (!patch)
		cli_warn(&error);
	return patch;
}

const struct patch *git_diff_copies(const char *parent)
{
	return diff(parent, WORDS("diff", "--no-index", "--no-prefix", PLAIN_DIFF, "a", "b"));
}

const struct patch *git_diff_since(const char *top, const char *commit)
{
	return diff(top, WORDS("diff-index", PLAIN_DIFF, "--submodule=diff", commit, "--"));
}

const char *git_last_change(const char *top, const char *file)
{
	const char *commit = ask(top, WORDS("rev-list", "-1", "HEAD", "--", file));
	const char *changed =
		ask(top, WORDS("--no-optional-locks", "status", "--porcelain", "--", file));

	if (!commit || !changed)
		return NULL;
	if (*changed || !*commit)
		return "HEAD";
	/* Where a shallow clone's history ends, every file seems to have just been changed. */
	return is_shallow(top) && !find_commit(top, cli_format("%s^", commit)) ? NULL : commit;
}
