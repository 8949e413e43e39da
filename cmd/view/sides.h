/* Two profiles, loaded and paired: what cg-diff and every --before start from. */
#ifndef VIEW_SIDES_H
#define VIEW_SIDES_H

#include "cli/cli.h"
#include "view/patch.h"

struct side {
	const char *label; /* the first operand, for messages */
	struct cg_profile *profile;
	struct cg_run *run;
	cg_function *view;     /* folded, renamed and paired, but not filtered */
	cg_function *unpaired; /* the same before pairing */
	struct cg_graph *graph;
};

struct sides_request {
	struct cli_list operands[SIDES];
	/* For both sides. Arcs are always read, and AFTER is read with the events that BEFORE had. */
	struct cg_profile_options options;
	bool exact; /* do not pair, and fold only under --fold */
	/* No tree or root will be asked of them, so a profile's arcs may go once it has its graph. */
	bool compact;
};

struct sides {
	struct side side[SIDES];
	struct cli_list notes;   /* for the user: all that could mislead, the refusal included */
	bool comparable;         /* if not, no limit may be checked, */
	struct cg_error refusal; /* for this reason */
	bool compact;
};

/*
 * Everything lasts as long as the pool and cli->names. A function that both sides have is the same
 * cg_function in both views, under AFTER's name. Unless `exact`, this sets cli->fold.
 */
struct sides *sides_load(struct cli *cli, struct pool *pool, const struct sides_request *request,
                         struct cg_error *error);
/* Adds a reason why the sides cannot be compared. `side` is the one at fault, or SIDES. */
void sides_object(struct sides *sides, struct pool *pool, size_t side, const char *reason);

#endif
