/* The inside of a table: table.c fills its cells, and layout.c sets them out for people. */
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include "print/table.h"

struct column {
	char *title;
	enum table_kind kind;
	size_t least;         /* that the caller asks for */
	size_t floor;         /* that indented cells need */
	size_t wanted, width; /* a width of 0 leaves the column out */
	bool bare;            /* shows paths without their directories */
};

struct cell {
	char *text, *prefix;
	const char *style;
	bool after_gap;
};

struct table {
	struct out *out;      /* NULL on a caller's canvas */
	struct canvas canvas; /* where cells that are laid out go */
	const struct cg_names *names;
	bool aligned, titled;
	struct column *columns;
	size_t column_count, next_column;
	struct cell *cells, next_cell;
	size_t cell_count;
	size_t panel_room; /* if not 0, the numbers come in panels, and get at least this much room */
	size_t written;    /* columns of the current line of `out` */
};

/* Draws and frees the cells that are held, fitted to the canvas. */
void layout_page(struct table *table);

#endif
