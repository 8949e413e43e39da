#include "record/leftovers.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/cli.h"

int64_t nanoseconds(struct timespec time)
{
	return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

int64_t nanoseconds_now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_REALTIME, &time);
	return nanoseconds(time);
}

/* NOLINTNEXTLINE(misc-no-recursion): the limit on open files bounds the depth. */
void find_leftovers(struct leftovers *found, const char *directory)
{
	DIR *entries = strcmp(directory, found->skipped) != 0 ? opendir(directory) : NULL;
	struct stat status;

	if (!entries)
		return;

	/* A file that is only written again, as an output is, leaves its directory as it was. */
	const bool changed =
		fstat(dirfd(entries), &status) == 0 && nanoseconds(status.st_ctim) > found->since;
	for (const struct dirent *entry; (entry = readdir(entries));) {
		const char *name = entry->d_name;

		if ((!changed && entry->d_type == DT_REG) || strcmp(name, ".") == 0 ||
		    strcmp(name, "..") == 0 || strcmp(name, ".git") == 0)
			continue;

		char *path = cli_format("%s/%s", directory, name);
		const bool exists = lstat(path, &status) == 0;
		if (exists && S_ISDIR(status.st_mode)) {
			find_leftovers(found, path);
		} else if (exists && changed && nanoseconds(status.st_ctim) > found->since) {
			found->file = found->file ? found->file : cli_format("%s", path);
			found->has_bytecode |= cg_text_ends(cg_text_of(directory), "/__pycache__");
		}
		free(path);
	}
	closedir(entries);
}
