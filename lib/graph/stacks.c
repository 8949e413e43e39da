/* A prefix tree of stacks. Most frames directly follow their parent; only the others are hashed. */
#include <stdlib.h>

#include "base/support.h"

struct prefix_tree {
	struct cg_stacks stacks; /* first, so that either pointer gives the other */
	struct cg_array frames;
	struct cg_table *forks; /* a frame to its number */
};

static uint32_t append(struct prefix_tree *tree, struct cg_stack_frame frame)
{
	struct cg_stack_frame *last =
		tree->frames.count < CG_NONE ? cg_array_push(&tree->frames, sizeof frame) : NULL;

	if (!last)
		return CG_NONE;
	*last = frame;
	tree->stacks.frames = tree->frames.items;
	return tree->stacks.count++;
}

struct cg_stacks *cg_stacks_new(void)
{
	struct prefix_tree *tree = cg_allocate(1, sizeof *tree);

	if (!tree)
		return NULL;
	tree->forks = cg_table_new(sizeof(struct cg_stack_frame), sizeof(uint32_t));
	if (tree->forks && append(tree, (struct cg_stack_frame){CG_NONE, CG_NONE}) != CG_NONE)
		return &tree->stacks;
	cg_stacks_free(&tree->stacks);
	return NULL;
}

void cg_stacks_free(struct cg_stacks *stacks)
{
	struct prefix_tree *tree = (struct prefix_tree *)stacks;

	if (!tree)
		return;
	cg_array_free(&tree->frames);
	cg_table_free(tree->forks);
	free(tree);
}

uint32_t cg_stacks_add(struct cg_stacks *stacks, uint32_t parent, uint32_t key)
{
	struct prefix_tree *tree = (struct prefix_tree *)stacks;
	const struct cg_stack_frame frame = {parent, key};
	const uint32_t next = parent + 1;

	if (next == stacks->count)
		return append(tree, frame);
	if (stacks->frames[next].parent == parent && stacks->frames[next].key == key)
		return next;

	const uint32_t row = cg_table_add(tree->forks, &frame);
	if (row == CG_NONE)
		return CG_NONE;

	uint32_t *number = cg_table_value(tree->forks, row);
	if (*number == 0 || *number == CG_NONE)
		*number = append(tree, frame);
	return *number;
}
