/* Prints the causes of a comparison, and its rows by line, in each of its formats. */
#ifndef REPORT_CAUSES_H
#define REPORT_CAUSES_H

#include "print/json.h"
#include "report/markdown.h"
#include "view/causes.h"

/* No report shows more, unless asked. It is as many errors as GitHub shows from one step. */
enum { MOST_CAUSES = 10 };

/* "caller -> callee", printable, in so many columns. */
const char *cause_title(const struct comparison *comparison, const struct cg_cause *change,
                        size_t room);
/* "at app.c:29 (edited, +52,340)", not yet printable. */
const char *site_where(const struct comparison *comparison, const struct site *site);
/* The words and estimate of a last row that makes the shown causes add up; NULL if they do. */
const char *causes_rest(const struct comparison *comparison, struct causes shown, cg_cost *rest);
/* A sentence for when the change is spread, or no edit explains it; or NULL. */
const char *causes_caveat(const struct comparison *comparison);

/* These three take what causes_to_show chose, and write nothing if that is none. */
void causes_text(struct out *out, const struct comparison *comparison, struct causes shown);
/* How many lines causes_text will write. */
size_t causes_text_lines(const struct out *out, const struct comparison *comparison,
                         struct causes shown);
void causes_markdown(struct page *page, const struct comparison *comparison, struct causes shown);

/* The key "causes", with all of them, and what they leave unexplained. */
void causes_json(struct json *json, const struct comparison *comparison);
/* GitHub's workflow commands; none for a comparison that passed its limits. `name` may be NULL. */
void causes_annotations(struct out *out, const struct comparison *comparison, const char *name,
                        size_t top);

/* In place of the functions' rows, where causes->by_line is set: causes_lines.c */
void lines_text(struct out *out, const struct comparison *comparison, size_t most);
void lines_markdown(struct page *page, const struct comparison *comparison, size_t most);
void lines_json(struct json *json, const struct comparison *comparison);
/* The keys of a site, in an object that is open. */
void json_site(struct json *json, const struct site *site);
/* Source as one printable line of at most `width` columns; empty if the site has no text. */
const char *fit_source(struct pool *pool, const struct site *site, size_t width);

#endif
