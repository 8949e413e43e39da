/* What the writers of reports and of stacks share. */
#ifndef WRITE_H
#define WRITE_H

#include "import.h"

enum { MOST_HEADERS = 8 };

struct head {
	struct cg_header headers[MOST_HEADERS];
	struct cg_part part;
};

/* Gives the part the events, and the headers that every import has. */
void start_head(struct head *head, const struct import *import);
/* An empty value adds nothing. */
void add_header(struct head *head, const char *key, struct cg_text value);
bool write_stacks(const struct import *import, struct cg_writer *writer, struct cg_error *error);

#endif
