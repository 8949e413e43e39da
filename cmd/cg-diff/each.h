/* --each: compares the entries of two directories by name. */
#ifndef EACH_H
#define EACH_H

#include "report/comparison.h"

/* Adds every benchmark to the report. It exits if a directory cannot be used at all. */
void compare_each(const struct comparison_request *request, const char *const *directories,
                  struct suite_report *report);

#endif
