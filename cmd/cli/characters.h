/* Names are any bytes. This is the one rule for which of them are shown as they are. */
#ifndef CLI_CHARACTERS_H
#define CLI_CHARACTERS_H

#include "cg.h"

enum { LONGEST_ESCAPE = 16 };

/* Reads one character and returns its size, or 0 if the text does not start with valid UTF-8. */
size_t utf8_decode(const char *text, size_t size, uint32_t *character);
/*
 * Takes the first character off `rest`, and writes it in a form that is safe on a terminal or in a
 * JSON string. It needs LONGEST_ESCAPE bytes of room, and returns the end of what it wrote.
 */
char *put_character(char *at, struct cg_text *rest, bool json);
/* From now on all but ASCII is escaped, for a screen that can show no more. */
void escape_non_ascii(void);

#endif
