/* The full screen. Only terminal.c knows of curses. */
#ifndef BROWSE_TERMINAL_H
#define BROWSE_TERMINAL_H

#include "print/out.h"

/* Beside the styles of out.h. Several can be joined by semicolons. */
#define STYLE_UNDERLINE "4"
#define STYLE_REVERSE "7"

/* A key is one of these, or else a byte. */
enum {
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 27,
	PRESS_BACKSPACE = 127,
	PRESS_UP = 256,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_OTHER, /* or the terminal changed its size */
	PRESS_HANG_UP
};

/* Fails at once if there is no terminal, and takes in the locale. */
void terminal_check(void);
/* From here on the terminal is restored however the tool ends. */
void terminal_start(void);
void terminal_end(void);

size_t terminal_width(void);
size_t terminal_height(void);
bool terminal_has_colour(void);
bool terminal_has_unicode(void);

void terminal_clear(void);
/* Takes a result of printable, and cuts it at the edge. The style may be NULL. */
void terminal_put(size_t y, size_t x, const char *text, const char *style);
void terminal_fill(size_t y, size_t x, size_t width, const char *style);
void terminal_show(void);
int32_t terminal_key(void);

#endif
