#include "twigs.h"

#include <stdlib.h>

/* The tree's rows hold one event. */
static struct quantity first_of(const cg_cost *before, const cg_cost *after)
{
	return (struct quantity){true, before ? *before : 0, after ? *after : 0};
}

static void adopt(struct pool *pool, struct twig *twig, struct branches branches)
{
	twig->children = pool_allocate(pool, branches.count, sizeof *twig);
	twig->child_count = branches.count;
	twig->own = first_of(branches.own[BEFORE], branches.own[AFTER]);
	twig->grown = true;
	for (size_t i = 0; i < branches.count; i++) {
		const struct branch *branch = &branches.items[i];

		twig->children[i] = (struct twig){
			branch, twig, .depth = twig->depth + 1,
			.cost = first_of(branch->sides[BEFORE].costs, branch->sides[AFTER].costs)};
	}
}

static void release_rows(void *twigs)
{
	free(((struct twigs *)twigs)->rows);
}

struct twigs *twigs_new(struct screen *screen, const char *noun)
{
	const struct setting *setting = &screen->setting;
	const bool rooted = setting->spot.function != CG_NONE;
	struct twigs *twigs = screen->state =
		pool_own(screen->pool, pool_allocate(screen->pool, 1, sizeof *twigs), release_rows);
	struct twig *all = &twigs->all;

	if (setting->model->sheets[AFTER].graph->edge_count == 0)
		screen->remark = "The profile does not say who calls whom, so these are self costs.";
	twigs->tree = model_tree(setting->model, setting->event);
	adopt(
		screen->pool, all,
		tree_roots(screen->pool, twigs->tree, setting->direction, &setting->spot.function, rooted));
	all->cost.known = true;
	for (size_t i = 0; i < all->child_count; i++) {
		all->cost.before += all->children[i].cost.before;
		all->cost.after += all->children[i].cost.after;
	}
	screen->title = pool_format(screen->pool, "%s, %s%s", noun,
	                            setting->direction == CALLEES ? "top-down" : "bottom-up",
	                            rooted ? " from" : "");
	return twigs;
}

struct twig *grow_twig(const struct screen *screen, struct twig *twig)
{
	const struct twigs *twigs = screen->state;

	if (!twig->grown && twig->depth < TREE_DEPTH)
		adopt(screen->pool, twig, tree_expand(screen->pool, twigs->tree, twig->branch));
	return twig;
}

struct twig *next_twig(struct twig *twig, bool enters, const struct twig *top)
{
	if (enters && twig->child_count > 0)
		return twig->children;
	while (twig != top && twig + 1 == twig->parent->children + twig->parent->child_count)
		twig = twig->parent;
	return twig == top ? NULL : twig + 1;
}

void list_twig(struct screen *screen, struct twig *twig)
{
	struct twigs *twigs = screen->state;

	twigs->rows = cli_grow(twigs->rows, screen->count, sizeof(struct twig *));
	twigs->rows[screen->count++] = twig;
}

const struct twig *first_fork(const struct screen *screen)
{
	struct twig *twig = &((struct twigs *)screen->state)->all;
	const cg_cost most = size_of(twig) - size_of(twig) / 20;

	while (screen->setting.spot.function == CG_NONE && twig->depth < MOST_OPENED &&
	       grow_twig(screen, twig)->child_count > 0 && size_of(twig->children) > most)
		twig = twig->children;
	return twig;
}

struct entry twig_entry(const struct screen *screen, const struct twig *twig)
{
	struct entry entry = {{twig->cost},
	                      .text = cg_text_of("all"),
	                      .detail = twig->branch ? NULL : "all",
	                      .spot = NOWHERE};

	if (twig->branch) {
		const struct cg_branch *sides = twig->branch->sides;

		name_entry(&entry, screen, twig->branch->function);
		entry.estimated = twig->branch->flags & CG_ESTIMATED;
		entry.quantities[COUNT] = (struct quantity){sides[BEFORE].calls != sides[AFTER].calls,
		                                            sides[BEFORE].calls, sides[AFTER].calls};
	}
	return entry;
}

bool handle_twigs(struct browser *browser, struct screen *screen, enum request request)
{
	struct setting setting = screen->setting;

	switch (request) {
	case REQUEST_INVERT:
		setting.direction = setting.direction == CALLEES ? CALLERS : CALLEES;
		replace_screen(browser, setting);
		return true;
	case REQUEST_ROOT:
		setting.spot = current_entry(screen, browser->scratch).spot;
		open_screen(browser, setting);
		return true;
	case REQUEST_TREE:
	case REQUEST_FLAMES:
		setting.kind = request == REQUEST_TREE ? &tree_screen : &flames_screen;
		if (setting.kind != screen->setting.kind)
			open_screen(browser, setting);
		return true;
	default:
		return false;
	}
}
