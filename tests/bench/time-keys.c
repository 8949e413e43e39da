/*
 * time-keys KEYS COMMAND...: runs cg-browse on a terminal of its own. Prints the microseconds until
 * its first screen; then, after the pause that a reader would make, those until each key is drawn.
 */
#include <err.h>
#include <inttypes.h>
#include <poll.h>
#include <pty.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { QUIET_MS = 20, PATIENCE_MS = 60000 };

static int64_t now(void)
{
	struct timespec time;

	clock_gettime(CLOCK_MONOTONIC, &time);
	return (int64_t)time.tv_sec * 1000000 + time.tv_nsec / 1000;
}

/* When the last output came. While a screen is awaited or "Reading" shows, silence is no end. */
static int64_t drawn(int terminal, bool first)
{
	struct pollfd input = {terminal, POLLIN};
	int64_t last = 0;

	for (bool waiting = true; poll(&input, 1, waiting ? PATIENCE_MS : QUIET_MS) > 0;) {
		char text[1 << 16];
		const ssize_t size = read(terminal, text, sizeof text - 1);

		last = now();
		if (size <= 0)
			errx(1, "the browser ended");
		text[size] = '\0';
		first &= !strstr(text, "quit");
		waiting = first || strstr(text, "Reading");
	}
	if (last == 0)
		errx(1, "nothing was drawn");
	return last;
}

int main(int argc, char **argv)
{
	int terminal;

	if (argc < 3)
		errx(2, "usage: time-keys KEYS COMMAND...");
	setenv("TERM", "xterm", 1);

	const int64_t start = now();
	const pid_t pid = forkpty(&terminal, NULL, NULL, &(struct winsize){40, 120});
	if (pid == 0)
		execvp(argv[2], argv + 2);
	if (pid <= 0)
		err(1, "%s", argv[2]);
	printf("%" PRId64 "\n", drawn(terminal, true) - start);
	if (*argv[1])
		sleep(1);
	for (const char *key = argv[1]; *key; key++) {
		const int64_t pressed = now();

		if (write(terminal, key, 1) != 1)
			err(1, "write");
		printf("%" PRId64 "\n", drawn(terminal, false) - pressed);
	}
	close(terminal);
	waitpid(pid, NULL, 0);
	return 0;
}
