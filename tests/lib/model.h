/* A made-up profile whose records are known, and the many ways in which a file can spell it. */
#ifndef MODEL_H
#define MODEL_H

#include "check.h"

enum { MOST_PARTS = 3, MOST_EVENTS = 19 };

struct model_record {
	struct cg_record record;
	cg_cost values[MOST_EVENTS];
};

struct model_part {
	struct cg_part part;
	cg_name events[MOST_EVENTS];
	cg_cost total[MOST_EVENTS];
	struct model_record *records;
	size_t record_count;
};

struct model {
	struct cg_names *names;
	struct model_part parts[MOST_PARTS];
	size_t part_count;
};

/* What a model is to be like. Where a member is 0, each part draws its own. */
struct shape {
	uint32_t most_records; /* in a part */
	uint32_t event_count;  /* they are e0, e1 and so on, in any order */
	uint32_t positions;
};

struct model *random_model(struct shape shape);
void free_model(struct model *model);
/* The transcript that any spelling must give. */
struct buffer expected_transcript(const struct model *model);
struct buffer random_spelling(const struct model *model);

#endif
