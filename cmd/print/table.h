/*
 * The one table writer. In a pipe it streams tab-separated rows under a # header. On a terminal it
 * aligns them, groups digits, colours, and shortens names to fit.
 */
#ifndef CLI_TABLE_H
#define CLI_TABLE_H

#include "print/out.h"

/* Those before TABLE_WORD are set to the right, and the rest are shortened to fit. */
enum table_kind {
	TABLE_NUMBER,   /* always shown: if they do not fit, the table comes in several panels */
	TABLE_LABEL,    /* a number that says which row this is, and so is in every panel */
	TABLE_DERIVED,  /* a number that is left out before a name is shortened much */
	TABLE_SPARE,    /* a number that gives way to names on a narrow terminal */
	TABLE_WORD,     /* cut only as a last resort */
	TABLE_NAME,     /* a function */
	TABLE_TEXT,     /* such as a command or a line of source: cut at the end */
	TABLE_PATH,     /* dimmed, and the first to be shortened or left out */
	TABLE_SITE,     /* file:line. Dimmed, but it stays, and keeps its line whole. */
	TABLE_MAIN_PATH /* a path that the row is about */
};

/* A screen of the caller's. Row 0 holds the titles, and `style` is NULL or as for out_style. */
struct canvas {
	size_t width;
	void (*put)(void *context, size_t row, size_t x, const char *text, const char *style);
	void *context;
};

struct table;

/* With `aligned`, the table is laid out for people in a pipe too. */
struct table *table_new(struct out *out, const struct cg_names *names, bool aligned);
/* A table that table_finish draws, with no panels or gaps. Give it only the rows to be seen. */
struct table *table_on_canvas(const struct cg_names *names, struct canvas canvas);
/* The title is copied. All columns come before the first cell. */
void table_column(struct table *table, const char *title, enum table_kind kind);
/* Has the last column ask for at least this width, so that it holds still as rows scroll. */
void table_least(struct table *table, size_t width);
/* Whether the table is laid out for people. */
bool table_is_aligned(const struct table *table);

/* Each of these fills the next cell. A row ends with its last column. */
void table_number(struct table *table, cg_cost value);
/* With a + for people. */
void table_change(struct table *table, cg_cost value);
/* Never grouped: a line, an index or an address. */
void table_label(struct table *table, uint64_t value, bool hex);
/* Coloured by heat. "-" when the whole is 0. */
void table_percent(struct table *table, cg_cost part, cg_cost whole);
/* With two decimals, which people are spared from 1,000 up. "-" when the divisor is 0. */
void table_quotient(struct table *table, cg_cost value, cg_cost divisor);
void table_text(struct table *table, struct cg_text text);
void table_string(struct table *table, const char *string);
/* A line of source, with its tabs expanded for people. */
void table_code(struct table *table, struct cg_text code);
void table_name(struct table *table, cg_name name);
/* Three columns, and their three cells: function, file and object. */
void table_identity_columns(struct table *table);
void table_identity(struct table *table, cg_function function);

/* These dress the next cell, for people only. The prefix, such as an indent, is never shortened. */
void table_style(struct table *table, const char *style);
void table_prefix(struct table *table, const char *prefix);
/* A blank line between two rows, for people only. */
void table_gap(struct table *table);

/* Writes what is held back, and frees the table. */
void table_finish(struct table *table);

#endif
