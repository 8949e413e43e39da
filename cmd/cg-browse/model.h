/* The profiles, loaded in as much detail as the screens so far have needed. */
#ifndef BROWSE_MODEL_H
#define BROWSE_MODEL_H

#include <pthread.h>

#include "cli/files.h"
#include "view/listing.h"
#include "view/sides.h"

/* Each holds more than the one before, and is slower to read. */
enum depth {
	DEPTH_FIRST,    /* just enough for the first screen */
	DEPTH_LINES,    /* every event, by source line */
	DEPTH_ADDRESSES /* and by instruction */
};

struct part {
	uint64_t index;
	const char *input, *pid, *thread, *command;
	cg_cost total; /* in the first event */
};

/* Each model has names of its own, so one can be read while another is on the screen. */
struct model {
	struct pool *pool;
	struct cli cli;
	const struct inputs *inputs;
	enum depth depth;
	bool loaded;
	struct cg_error error; /* why it is not */

	struct sheet sheets[SIDES]; /* with one profile, only AFTER's has a graph */
	const cg_function *views[SIDES];
	struct sides *sides; /* NULL with one profile */
	struct code code;
	/* By event, on demand */
	struct tree *trees[CG_MAX_EVENTS];
	struct neighbours *neighbours[CG_MAX_EVENTS][SIDES]; /* each for both directions */

	struct cli_list notes;
	struct cli_list recorded; /* the events that every part has */
	struct part *parts;       /* AFTER's */
	size_t part_count;
};

struct inputs {
	struct cli cli;               /* the options; `reading` says which parts */
	struct cli_list named[SIDES]; /* the operands as given, */
	struct cli_list files[SIDES]; /* and as they can be read again */
	const struct patch *patch;
	struct cli_list binaries;

	struct model *models[DEPTH_ADDRESSES + 1];
	pthread_t loader; /* of DEPTH_LINES */
	bool loading;
};

/* Sets the files and the patch from the options. What comes through a pipe is kept in a copy. */
void inputs_open(struct inputs *inputs);
/* Reads the first model. Unless that fails, it replaces those that were loaded. */
struct model *inputs_load(struct inputs *inputs, struct cg_error *error);
/* Starts reading the lines while the user looks at the first screen. */
void inputs_read_ahead(struct inputs *inputs);
bool inputs_are_ready(struct inputs *inputs, enum depth depth);
/* A model of this depth, which lasts until the next inputs_load. NULL on failure. */
struct model *inputs_model(struct inputs *inputs, enum depth depth, struct cg_error *error);

/* Sets `loaded` or `error`, given the first four fields. */
void model_read(struct model *model);
/* Makes ahead of time what the first keys would wait for. */
void model_prepare(struct model *model);
struct tree *model_tree(struct model *model, size_t event);
/* For the event that the sheets rank by. */
struct paired_calls model_calls(struct model *model, struct pool *pool, cg_function function,
                                enum direction direction);
/* The message, after its file and line. */
const char *error_text(struct pool *pool, const struct cg_error *error);

/* The same name or function in another model. CG_NONE stays as it is. */
cg_name model_name(struct model *to, const struct model *from, cg_name name);
cg_function model_function(struct model *to, const struct model *from, cg_function function);

static inline const struct cg_profile *model_profile(const struct model *model)
{
	return model->sheets[AFTER].graph->profile;
}

static inline const struct sheet *model_before(const struct model *model)
{
	return model->sides ? &model->sheets[BEFORE] : NULL;
}

#endif
