/* Sets out a listing's rows in columns: the costs of each event, a label, and text that fits. */
#ifndef ANNOTATE_GRID_H
#define ANNOTATE_GRID_H

#include "annotate.h"

enum { GAP = 2 };

struct grid {
	const struct report *report;
	const struct sheet *sheet;
	struct pool *scratch; /* emptied by end_line */
	struct {
		size_t cost, aside; /* the latter is a percentage or a change; 0 leaves it out */
	} widths[CG_MAX_EVENTS];
	size_t first, end; /* the events of this panel */
	size_t label_width;
	size_t room;   /* for text */
	size_t owed;   /* blanks before the next text, so that no line ends in any */
	size_t indent; /* of the latest line of source */
};

static inline size_t larger(size_t a, size_t b)
{
	return a > b ? a : b;
}

/* Sets the other widths, given that of the label. */
void lay_out(struct grid *grid, struct listing listing);
/* Moves on to as many more events as fit beside some text. False if there are none. */
bool next_panel(struct grid *grid);
/* What is left for text, but never so little that nothing could be read. */
size_t room_beside(const struct grid *grid, size_t taken);
/* Source as text that is safe on a terminal, with tabs turned to blanks. */
char *expand(struct pool *pool, struct cg_text code);
/* The style of a row's text. */
const char *heat_of(const struct grid *grid, const struct listing_row *row);

/* A style may be NULL. */
void put(struct grid *grid, const char *text, const char *style);
/* These two fill a column. */
void put_right(struct grid *grid, const char *text, const char *style, size_t width);
void put_left(struct grid *grid, const char *text, const char *style, size_t width);
void put_cut(struct grid *grid, char *text, const char *style, size_t taken);
void put_titles(struct grid *grid);
/* Costs that are not hot take the `cold` style. */
void put_costs(struct grid *grid, const struct listing_row *row, const char *cold);
void end_line(struct grid *grid);

#endif
