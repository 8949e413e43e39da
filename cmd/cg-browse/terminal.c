#include "terminal.h"

#include <curses.h>
#include <errno.h>
#include <langinfo.h>
#include <locale.h>
#include <signal.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "cli/characters.h"

/* Long enough for an arrow's bytes to arrive together, and too short to notice after Esc. */
enum { ESCAPE_DELAY_MS = 50 };
enum { SGR_COLOURS = 30, COLOUR_COUNT = 8 };

/* A process has one terminal, and a signal handler must find it. */
static struct {
	FILE *keyboard;
	struct termios modes;
	char farewell[256]; /* what leaves the full screen */
	bool colour, unicode;
} state;

void terminal_check(void)
{
	const bool shows = isatty(STDOUT_FILENO);

	state.keyboard = !shows ? NULL : isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (!state.keyboard)
		cli_fail_usage("this needs a terminal; in a pipe or a script, use cg-totals, cg-calls, "
		               "cg-annotate, cg-graph or cg-diff");
	setlocale(LC_CTYPE, "");
	state.unicode = strcmp(nl_langinfo(CODESET), "UTF-8") == 0;
	if (!state.unicode)
		escape_non_ascii();
}

/* Unlike endwin, this is safe in a signal handler and on any thread. */
static void restore(void *context)
{
	const ssize_t written = write(STDOUT_FILENO, state.farewell, strlen(state.farewell));

	(void)context;
	(void)written;
	tcsetattr(STDOUT_FILENO, TCSANOW, &state.modes);
}

static void restore_and_die(int number)
{
	restore(NULL);
	raise(number);
}

/* curses sees to suspending and resizing. */
static void guard_terminal(void)
{
	static const char *const capabilities[] = {"sgr0", "rmkx", "cnorm", "rmcup"};
	static const int fatal[] = {SIGHUP, SIGINT,  SIGQUIT, SIGTERM, SIGALRM, SIGUSR1, SIGUSR2,
	                            SIGILL, SIGABRT, SIGBUS,  SIGFPE,  SIGSEGV, SIGXCPU};
	const struct sigaction action = {.sa_handler = restore_and_die, .sa_flags = (int)SA_RESETHAND};

	for (size_t i = 0; i < COUNT_OF(capabilities); i++) {
		const char *code = tigetstr(capabilities[i]);
		const size_t size = strlen(state.farewell);

		/* A delay, written $<2>, is not for the terminal to see. */
		if (code)
			snprintf(state.farewell + size, sizeof state.farewell - size, "%.*s",
			         (int)strcspn(code, "$"), code);
	}
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		sigaction(fatal[i], &action, NULL);
	cli_on_failure(restore, NULL);
}

void terminal_start(void)
{
	const char *no_color = getenv("NO_COLOR"), *name = getenv("TERM");

	tcgetattr(STDOUT_FILENO, &state.modes);
	if (!newterm(NULL, stdout, state.keyboard) || !tigetstr("cup")) {
		tcsetattr(STDOUT_FILENO, TCSANOW, &state.modes);
		cli_fail_usage("TERM=%s is no terminal with a full screen; set another, such as xterm, or "
		               "use cg-totals, cg-calls and cg-annotate",
		               name ? name : "");
	}
	guard_terminal();
	cbreak();
	noecho();
	keypad(stdscr, true);
	curs_set(0);
	set_escdelay(ESCAPE_DELAY_MS);
	state.colour = !(no_color && *no_color) && has_colors() && start_color() == OK;

	const short ground = state.colour && use_default_colors() == OK ? -1 : COLOR_BLACK;
	for (short colour = 0; state.colour && colour < (short)COLOUR_COUNT; colour++)
		init_pair((short)(colour + 1), colour, ground);
}

void terminal_end(void)
{
	endwin();
}

size_t terminal_width(void)
{
	return (size_t)COLS;
}

size_t terminal_height(void)
{
	return (size_t)LINES;
}

bool terminal_has_colour(void)
{
	return state.colour;
}

bool terminal_has_unicode(void)
{
	return state.unicode;
}

static void set_style(const char *style)
{
	static const attr_t effects[] = {[1] = A_BOLD, [2] = A_DIM, [4] = A_UNDERLINE, [7] = A_REVERSE};
	attr_t attributes = A_NORMAL;
	short pair = 0;

	for (char *end; style && *style; style = end + (*end != '\0')) {
		const size_t code = strtoul(style, &end, 10);

		if (code < COUNT_OF(effects))
			attributes |= effects[code];
		else if (state.colour && code - SGR_COLOURS < COLOUR_COUNT)
			pair = (short)(code - SGR_COLOURS + 1);
	}
	(attr_set)(attributes, pair, NULL);
}

void terminal_clear(void)
{
	erase();
}

void terminal_put(size_t y, size_t x, const char *text, const char *style)
{
	if (y >= terminal_height() || x >= terminal_width())
		return;

	char *cut = cli_format("%s", text);
	shorten_text(cut, terminal_width() - x);
	set_style(style);
	if (text_width(cut) <= terminal_width() - x)
		mvaddstr((int)y, (int)x, cut);
	free(cut);
}

void terminal_fill(size_t y, size_t x, size_t width, const char *style)
{
	set_style(style);
	for (size_t end = x + width; x < end && x < terminal_width(); x++)
		mvaddch((int)y, (int)x, ' ');
}

void terminal_show(void)
{
	refresh();
}

int32_t terminal_key(void)
{
	static const int32_t keys[][2] = {
		{KEY_UP, PRESS_UP},
		{KEY_DOWN, PRESS_DOWN},
		{KEY_LEFT, PRESS_LEFT},
		{KEY_RIGHT, PRESS_RIGHT},
		{KEY_PPAGE, PRESS_PAGE_UP},
		{KEY_NPAGE, PRESS_PAGE_DOWN},
		{KEY_HOME, PRESS_HOME},
		{KEY_END, PRESS_END},
		{KEY_BTAB, PRESS_BACK_TAB},
		{KEY_ENTER, PRESS_ENTER},
		{KEY_BACKSPACE, PRESS_BACKSPACE},
		{'\b', PRESS_BACKSPACE},
	};

	errno = 0;

	const int key = getch();
	if (key == ERR)
		return errno == EINTR ? PRESS_OTHER : PRESS_HANG_UP;
	if (key == '\f')
		clearok(curscr, true);
	for (size_t i = 0; i < COUNT_OF(keys); i++)
		if (key == keys[i][0])
			return keys[i][1];
	return key > UINT8_MAX ? PRESS_OTHER : key;
}
