/*
 * Each kind of screen builds its rows from a view, describes a row, and handles a few requests.
 * browser.c keeps the history, moves the cursor and searches, and draw.c draws the rows.
 */
#ifndef BROWSE_H
#define BROWSE_H

#include "model.h"
#include "print/table.h"
#include "terminal.h"
#include "view/totals.h"
#include "view/wording.h"

enum request {
	REQUEST_NONE,
	REQUEST_UP,
	REQUEST_DOWN,
	REQUEST_LEFT,
	REQUEST_RIGHT,
	REQUEST_PAGE_UP,
	REQUEST_PAGE_DOWN,
	REQUEST_FIRST,
	REQUEST_LAST,
	REQUEST_OPEN,
	REQUEST_BACK,
	REQUEST_SEARCH,
	REQUEST_CANCEL,
	REQUEST_NEXT,
	REQUEST_PREVIOUS,
	REQUEST_EVENT,
	REQUEST_ORDER,
	REQUEST_GROUP,
	REQUEST_PARTS,
	REQUEST_FUNCTIONS,
	REQUEST_CAUSES,
	REQUEST_CALLS,
	REQUEST_SOURCE,
	REQUEST_ASSEMBLY,
	REQUEST_TREE,
	REQUEST_FLAMES,
	REQUEST_ROOT,
	REQUEST_INVERT,
	REQUEST_HELP,
	REQUEST_QUIT
};

/* A function, a source file, or a line of both. What it leaves out is CG_NONE, or line 0. */
struct spot {
	cg_function function;
	cg_name file;
	uint64_t line;
};

#define SPOT_OF(function) ((struct spot){function, CG_NONE, 0})
#define NOWHERE SPOT_OF(CG_NONE)

/* A cost or a count. With one profile, `before` is 0. */
struct quantity {
	bool known;
	cg_cost before, after;
};

enum { COST, OTHER_COST, COUNT, QUANTITIES };

/* What a row shows. Strings may be NULL, and any of them may hold any bytes. */
struct entry {
	struct quantity quantities[QUANTITIES];
	bool estimated;
	const char *label, *prefix, *style, *note;
	struct cg_text text, place, object;
	const char *detail; /* for the line under the rows, in place of the function */
	struct spot spot;
};

/* The titles of the columns. NULL leaves one out. */
struct columns {
	const char *quantities[QUANTITIES];
	size_t main; /* the quantity that has the bar, and that a narrow terminal keeps whole */
	const char *label, *text, *place, *object;
	enum table_kind text_kind;
	const char *shares[QUANTITIES]; /* in place of % */
	bool keeps_bar;                 /* on a narrow terminal too */
	bool one_side;                  /* the quantities are AFTER's, even with --before */
	bool change_only;               /* the quantities have no figure before and after */
};

/* What a screen is asked to show. A new screen starts from that of the one before it. */
struct setting {
	const struct screen_kind *kind;
	struct model *model;
	size_t event;
	struct spot spot;
	enum grouping by;
	enum figure order;
	cg_name object; /* that a list of functions keeps to, or CG_NONE */
	enum direction direction;
};

enum { QUERY_SIZE = 128 };

struct screen {
	struct setting setting;
	struct screen *previous;
	struct pool *pool;

	/* Building sets these. */
	void *state;
	size_t count;
	const char *title;
	struct columns columns;
	cg_cost base, bar_base; /* of percentages, and of a full bar; 0 for no bars */
	const char *remark;     /* to show once, on opening */

	size_t cursor, top; /* among the rows that are shown */
	char query[QUERY_SIZE];
	size_t *matches; /* the rows that a query leaves, or NULL for all */
	size_t match_count;
	size_t widths[QUANTITIES + 5]; /* of the columns; they only grow */
};

struct browser {
	struct inputs inputs;
	struct screen *screen;
	struct pool *scratch; /* emptied at each key */
	const char *message;  /* shown until the next key */
	bool typing, done;
	bool told_of_newer;     /* sources; a fresh checkout makes them all so */
	struct choice *choices; /* of parts, as first loaded */
	size_t choice_count;
	const char *chosen; /* which of them is shown, or NULL for all */
	const char *first_event;
	struct cg_reader_options first_reading;
};

struct screen_kind {
	enum depth depth;
	bool filters;     /* a query hides the other rows, and does not just move the cursor */
	const char *keys; /* for the foot of the screen */
	bool (*build)(struct browser *browser, struct screen *screen, struct cg_error *error);
	struct entry (*describe)(const struct screen *screen, size_t row, struct pool *scratch);
	/* Optional. False leaves the request to the browser. */
	bool (*handle)(struct browser *browser, struct screen *screen, enum request request);
	/* Optional, in place of a list. */
	void (*draw)(struct screen *screen, size_t height, struct pool *scratch);
};

extern const struct screen_kind functions_screen, calls_screen, source_screen, assembly_screen,
	tree_screen, flames_screen, causes_screen, parts_screen, help_screen;

/* browser.c */

void browse(struct browser *browser);
/* These show a message if they fail. The second drops the current screen from the history. */
bool open_screen(struct browser *browser, struct setting setting);
bool replace_screen(struct browser *browser, struct setting setting);
/* Opens another kind of screen at a spot of the current one's model. */
void open_at(struct browser *browser, const struct screen_kind *kind, struct spot spot);
/* Forgets the history, and opens the first screen on a model that has just been loaded. */
bool start_over(struct browser *browser, struct model *model, struct cg_error *error);

/* search.c */

size_t shown_count(const struct screen *screen);
size_t shown_row(const struct screen *screen, size_t place);
/* The row under the cursor; all zeros and NOWHERE if there is none. */
struct entry current_entry(const struct screen *screen, struct pool *scratch);
/* Lower case matches either case. */
bool query_matches(const char *query, struct cg_text text);
void type_key(struct browser *browser, int32_t key);
/* Filters the rows, or moves to the first match from the cursor on. "" shows all again. */
void set_query(struct screen *screen, const char *query);
/* Moves on or back to a match, round the end if need be. */
bool seek_match(struct screen *screen, bool forward);

/* draw.c */

enum { FIRST_LINE = 1 }; /* under the title */

void draw_browser(struct browser *browser);
/* Shows what is taking long, at once. */
void draw_busy(const char *text);
/* How many rows a list has room for. */
size_t list_height(void);
/* Cuts a text into lines, at blanks. The result is printable. */
struct cli_list wrap(struct pool *pool, const char *text, size_t width);

/* list.c */

void draw_list(struct screen *screen, size_t height, struct pool *scratch);
/* A row of costs from each side, either of which may be NULL. */
struct quantity quantity_of(const struct screen *screen, const cg_cost *before,
                            const cg_cost *after);
/* Sets the text, place, object and spot. */
void name_entry(struct entry *entry, const struct screen *screen, cg_function function);
/* Such as "cycle 2", or NULL. */
const char *note_of(struct pool *scratch, uint32_t flags, uint32_t cycle);

static inline cg_cost quantity_change(struct quantity quantity)
{
	return quantity.after - quantity.before;
}

static inline struct cg_names *names_of(const struct screen *screen)
{
	return screen->setting.model->cli.names;
}

static inline bool compares(const struct screen *screen)
{
	return screen->setting.model->sides && !screen->columns.one_side;
}

/* keys.c */

enum request request_of(int32_t key);

/* parts.c */

void list_choices(struct browser *browser, const struct model *model);

#endif
