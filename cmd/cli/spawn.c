#include "cli/spawn.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

/* With the rest of a message, these fit a struct cg_error. */
enum { LAST_LINES = 8, LAST_BYTES = 640 };

/* At most the last `most` bytes of a file. */
static struct cg_text read_end(struct pool *pool, int fd, size_t most)
{
	const off_t end = lseek(fd, 0, SEEK_END);
	const size_t wanted = end < 0 ? 0 : (size_t)end < most ? (size_t)end : most;
	char *bytes = pool_allocate(pool, wanted + 1, 1);
	size_t size = 0;

	for (ssize_t got = 1; size < wanted && got > 0; size += got > 0 ? (size_t)got : 0)
		got = pread(fd, bytes + size, wanted - size, end - (off_t)(wanted - size));
	return (struct cg_text){bytes, size};
}

const char *last_lines(struct pool *pool, int fd)
{
	const struct cg_text text = read_end(pool, fd, LAST_BYTES);
	size_t start = text.size;

	for (int lines = 0; start > 0; start--)
		if (text.bytes[start - 1] == '\n' && start < text.size && ++lines == LAST_LINES)
			break;

	char *lines = pool_format(pool, "%s", text.bytes + start);
	for (char *tab = lines; (tab = strchr(tab, '\t'));)
		*tab = ' ';
	return lines;
}

const char *in_one_line(struct pool *pool, const char *lines)
{
	const char *joined = "";

	for (struct cg_text rest = cg_text_of(lines); rest.size > 0;) {
		const struct cg_text line = cg_text_trim(cg_take_until(&rest, '\n'));

		if (line.size > 0)
			joined = pool_format(pool, "%s%s%.*s", joined, *joined ? " | " : "", (int)line.size,
			                     line.bytes);
	}
	return joined;
}

/* Returns 0, or the number of an error. */
static int run(const char *const *argv, int output, int errors, int *status)
{
	posix_spawn_file_actions_t actions;
	char *const *arguments;
	pid_t pid = 0;
	int problem = posix_spawn_file_actions_init(&actions);

	if (problem)
		return problem;
	/* posix_spawnp does not change the arguments, though its type would let it. */
	memcpy(&arguments, &argv, sizeof arguments);
	if (posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0) ||
	    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO) ||
	    posix_spawn_file_actions_adddup2(&actions, errors, STDERR_FILENO))
		problem = ENOMEM;
	else
		problem = posix_spawnp(&pid, argv[0], &actions, NULL, arguments, environ);
	posix_spawn_file_actions_destroy(&actions);
	while (!problem && waitpid(pid, status, 0) < 0)
		problem = errno == EINTR ? 0 : errno;
	return problem;
}

bool spawn(struct pool *pool, const char *const *argv, struct spawned *spawned)
{
	/* Unlike pipes, files need no reader while the program runs. */
	const int output = memfd_create("output", MFD_CLOEXEC);
	const int errors = memfd_create("errors", MFD_CLOEXEC);
	int status = 0;
	const int problem = output < 0 || errors < 0 ? errno : run(argv, output, errors, &status);

	if (!problem)
		*spawned = (struct spawned){
			WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
			read_end(pool, output, SIZE_MAX),
			in_one_line(pool, last_lines(pool, errors)),
		};
	close(output);
	close(errors);
	errno = problem;
	return !problem;
}
