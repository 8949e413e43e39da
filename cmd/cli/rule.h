/* A rule such as s/regex/text/g, as sed has them. */
#ifndef CLI_RULE_H
#define CLI_RULE_H

#include <regex.h>

#include "cli/pool.h"

struct rule {
	regex_t regex;
	char *replacement;
	bool global;
};

bool rule_compile(struct pool *pool, struct rule *rule, const char *text, struct cg_error *error);
/* Returns the new text, for the caller to free, and its size; or NULL if nothing matched. */
char *rule_apply(const struct rule *rule, struct cg_text text, size_t *size);

#endif
