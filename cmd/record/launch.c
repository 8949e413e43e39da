#include "record/launch.h"

#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define LAUNCHER "cg-launcher"
#define OUT_FILE "--callgrind-out-file="
#define LOG_FILE "--log-file="
/* Only in the first launch: the PATH in which to find the command. */
#define SEARCH "--search="

enum { PWD_SIZE = 256, STATUS_NOT_RUN = 127 };

static noreturn void give_up(const char *what)
{
	dprintf(STDERR_FILENO, "%s: %s\n", what, strerror(errno));
	_exit(STATUS_NOT_RUN);
}

static noreturn void execute(const char *path, struct cli_list arguments)
{
	cli_append(&arguments, NULL);
	execv(path, (void *)arguments.items);
	give_up(path);
}

static const char *caller_path(void)
{
	const char *path = getenv("PATH");

	return path ? path : "/usr/bin:/bin";
}

static const char *find_program(const char *name, const char *path)
{
	for (struct cg_text rest = cg_text_of(path); rest.size > 0;) {
		const struct cg_text entry = cg_take_until(&rest, ':');
		const char *file =
			cli_format("%.*s%s/%s", (int)entry.size, entry.bytes, entry.size ? "" : ".", name);
		struct stat status;

		if (stat(file, &status) == 0 && S_ISREG(status.st_mode) && access(file, X_OK) == 0)
			return file;
	}
	return NULL;
}

const char *find_valgrind(void)
{
	const char *found = find_program("valgrind", caller_path());
	const char *path = found ? realpath(found, NULL) : NULL;

	if (!path)
		cli_fail_at(CG_ERROR_IO, NULL, 0,
		            "valgrind is not on PATH; install it, as with 'sudo apt-get install valgrind' "
		            "or 'sudo dnf install valgrind'");

	/* Debian's valgrind is a script that changes the environment, and then runs this. */
	const char *wrapped = cli_format("%s.bin", path);
	return access(wrapped, X_OK) == 0 ? wrapped : path;
}

void launch_prepare(const char *run)
{
	const char *self = realpath("/proc/self/exe", NULL);

	if (!self)
		cli_fail_errno("/proc/self/exe");
	if (mkdir(run, S_IRWXU) != 0 || symlink(self, cli_format("%s/" LAUNCHER, run)) != 0 ||
	    symlink(find_valgrind(), cli_format("%s/valgrind", run)) != 0)
		cli_fail_errno(run);
}

/* The launcher */

/* In the names of Valgrind's files, % starts a placeholder. */
static const char *with_percents_doubled(const char *path)
{
	char *doubled = cli_allocate(2 * strlen(path) + 1, 1), *at = doubled;

	for (; *path; path++)
		if ((*at++ = *path) == '%')
			*at++ = '%';
	return doubled;
}

static const char *make_folder(const char *run)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);

	const char *folder =
		cli_format("%s%012lld%09ld-%d", run, (long long)now.tv_sec, now.tv_nsec, getpid());
	if (mkdir(folder, S_IRWXU) != 0)
		give_up(folder);
	return with_percents_doubled(folder);
}

/* As in sh, assignments can come before the command. Returns the words from the command on. */
static char **start_command(char **words, const char *search)
{
	static const char name[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

	while (*words && **words != '=' && (*words)[strspn(*words, name)] == '=')
		putenv(*words++);

	const char *found = *words && !strchr(*words, '/') ? find_program(*words, search) : NULL;
	if (found)
		*words = cli_format("%s", found);
	return words;
}

void launch_if_asked(int argc, char **argv)
{
	if (argc == 0 || !cg_text_is(cg_base_name(cg_text_of(argv[0])), LAUNCHER))
		return;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the path as a number. */
	const char *self = (const char *)getauxval(AT_EXECFN);
	const char *run = cli_format("%.*s", (int)cg_directory_of(cg_text_of(self)).size, self);
	const char *valgrind = realpath(cli_format("%svalgrind", run), NULL);
	const char *folder = make_folder(run), *search = NULL;
	struct cli_list arguments = {0};
	char **word = argv + 1;

	if (!valgrind)
		give_up("valgrind");
	cli_append(&arguments, valgrind);
	cli_append(&arguments, cli_format(OUT_FILE "%s/%%p", folder));
	cli_append(&arguments, cli_format(LOG_FILE "%s/%%p.log", folder));
	for (; *word && **word == '-'; word++) {
		const struct cg_text option = cg_text_of(*word);

		if (cg_text_starts(option, SEARCH))
			search = *word + strlen(SEARCH);
		else if (!cg_text_starts(option, OUT_FILE) && !cg_text_starts(option, LOG_FILE))
			cli_append(&arguments, *word);
	}
	for (word = search ? start_command(word, search) : word; *word; word++)
		cli_append(&arguments, *word);
	setenv("VALGRIND_LAUNCHER", self, true);
	execute(valgrind, arguments);
}

/* The first launch */

static void append_all(struct cli_list *list, const char *const *items, size_t count)
{
	for (size_t i = 0; i < count; i++)
		cli_append(list, items[i]);
}

static void add_valgrind_options(struct cli_list *arguments, const struct recording *recording)
{
	static const char *const always[] = {
		"--command-line-only=yes", "--tool=callgrind", "--vgdb=no", "--trace-children=yes",
		"--combine-dumps=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64",
		/* A child starts with a copy of its parent's counts, so write those out first. */
		"--dump-before=fork", "--dump-before=_Fork", "--dump-before=vfork", "--dump-before=clone",
		/* With these, a child that was made in some other way can be told from the rest. */
		"--dump-after=fork", "--dump-after=_Fork", "--dump-after=vfork", "--dump-after=clone",
		/* An exec drops the counts that were not written. */
		"--dump-before=execve", "--dump-before=execveat", "--dump-before=fexecve"};
	static const char *const instr[] = {"--dump-instr=yes", "--collect-jumps=yes"};

	append_all(arguments, always, COUNT_OF(always));
	/* Giving the sizes has turned this on. */
	cli_append(arguments, recording->cache ? "--cache-sim=yes" : "--cache-sim=no");
	if (recording->branch)
		cli_append(arguments, "--branch-sim=yes");
	if (recording->instr)
		append_all(arguments, instr, COUNT_OF(instr));
	if (recording->collect)
		cli_append(arguments, cli_format("--toggle-collect=%s", recording->collect));
	append_all(arguments, recording->valgrind_options.items, recording->valgrind_options.count);
}

/*
 * A shell would put the directory's name in the environment, whose size moves the stack, and with
 * it the cost of string functions. But it keeps a PWD that is right, and more slashes do no harm.
 */
const char *padded_directory(void)
{
	const char *directory = getcwd(NULL, 0);

	if (!directory)
		cli_fail_errno("the working directory");

	const size_t padding = PWD_SIZE - (strlen(directory) + 1) % PWD_SIZE + 1;
	return cli_format("%s%s", (char *)memset(cli_allocate(padding + 1, 1), '/', padding),
	                  directory);
}

static void fix_environment(const struct recording *recording)
{
	static const char *const fixed[] = {"PATH=/usr/local/bin:/usr/bin:/bin", "HOME=/nonexistent",
	                                    "TZ=UTC0", "PYTHONHASHSEED=0", "PERL_HASH_SEED=0"};
	struct cli_list variables = {0};

	append_all(&variables, fixed, COUNT_OF(fixed));
	/* Python's cache makes the next run cheaper. Only a watched run is then made again. */
	if (!recording->watched)
		cli_append(&variables, "PYTHONDONTWRITEBYTECODE=1");
	cli_append(&variables, cli_format("PWD=%s", padded_directory()));
	for (size_t i = 0; i < recording->env.count; i++) {
		const char *given = recording->env.items[i];

		if (strchr(given, '='))
			cli_append(&variables, given);
		else if (getenv(given))
			cli_append(&variables, cli_format("%s=%s", given, getenv(given)));
	}
	clearenv();
	for (size_t i = 0; i < variables.count; i++)
		putenv(cli_format("%s", variables.items[i]));
}

/* What else a process inherits, and could act on. Valgrind would leave a core file behind. */
static void fix_process(void)
{
	sigset_t none;

	for (int number = 1; number < NSIG; number++)
		(void)signal(number, SIG_DFL);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
}

noreturn void launch(const struct recording *recording, const char *run)
{
	struct cli_list arguments = {0};

	if (recording->shell_line) {
		const char *const shell[] = {"/bin/sh", "-uc",
		                             cli_format("exec \"$@\" %s", recording->shell_line), "sh"};

		append_all(&arguments, shell, COUNT_OF(shell));
	}
	cli_append(&arguments, cli_format("%s/" LAUNCHER, run));
	cli_append(&arguments, cli_format(SEARCH "%s", caller_path()));
	add_valgrind_options(&arguments, recording);
	append_all(&arguments, recording->command.items, recording->command.count);
	fix_environment(recording);
	fix_process();
	execute(arguments.items[0], arguments);
}
