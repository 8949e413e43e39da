/* The text of one file, for source.c. */
#ifndef VIEW_SOURCE_TEXT_H
#define VIEW_SOURCE_TEXT_H

#include "view/source.h"

/* Fills in the text and lines of a source that was found. Returns what went wrong, or NULL. */
const char *read_source_text(struct pool *pool, struct source *source);

#endif
