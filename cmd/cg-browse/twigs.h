/* The part of the tree of stacks that a screen has looked at. The tree and the flames share it. */
#ifndef BROWSE_TWIGS_H
#define BROWSE_TWIGS_H

#include "browse.h"
#include "view/tree.h"

struct twig {
	const struct branch *branch; /* NULL for the one that stands for all the roots */
	struct twig *parent, *children;
	size_t child_count, depth;
	struct quantity cost, own; /* the latter once it is grown */
	bool grown;

	bool open;          /* in the tree */
	size_t left, width; /* in the flame graph, in columns */
	struct twig *zoomed_from;
};

/* How deep a screen looks for where to open. */
enum { MOST_OPENED = 40 };

/* The state of either screen. */
struct twigs {
	struct tree *tree;
	struct twig all;
	struct twig *zoom;
	struct twig **rows;
};

/* Sets the screen's state and title. It starts from the screen's function, or covers the run. */
struct twigs *twigs_new(struct screen *screen, const char *noun);
/* Makes the twig's children, the first time. */
struct twig *grow_twig(const struct screen *screen, struct twig *twig);
/* The twig after this one, parents first, or NULL after the last one under `top`. */
struct twig *next_twig(struct twig *twig, bool enters, const struct twig *top);
void list_twig(struct screen *screen, struct twig *twig);
/* The end of the chain of first children that hold nearly all of the cost: start-up is dull. */
const struct twig *first_fork(const struct screen *screen);
struct entry twig_entry(const struct screen *screen, const struct twig *twig);
/* Turning the tree over, and starting it elsewhere. */
bool handle_twigs(struct browser *browser, struct screen *screen, enum request request);

static inline cg_cost size_of(const struct twig *twig)
{
	return cg_magnitude(quantity_change(twig->cost));
}

static inline struct twig *twig_at(const struct screen *screen, size_t row)
{
	return ((const struct twigs *)screen->state)->rows[row];
}

#endif
