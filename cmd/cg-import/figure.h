/* The rounded decimals of a report, in fixed point. */
#ifndef FIGURE_H
#define FIGURE_H

#include "import.h"

#define FIGURE_ONE ((cg_cost)1000000000000)
#define MICROSECOND (FIGURE_ONE / 1000000)

/* The true value is within half a step. A step of 0 means that there is no figure. */
struct figure {
	cg_cost value, step;
};

/* Takes the next word if it is a decimal with a point, such as 12.50. */
bool take_figure(struct cg_text *rest, struct figure *figure);
/* Takes the next word if it is a whole number. */
bool take_count(struct cg_text *rest, uint64_t *count);
/* No figure, if the product is out of range. */
struct figure figure_times(struct figure figure, cg_cost numerator, cg_cost denominator);
/* That percentage of a total. */
struct figure figure_share(struct figure percent, cg_cost total);
/* The finer one's value, moved if need be to where it rounds to the coarser one. */
struct figure figure_refine(struct figure figure, struct figure other, cg_cost unit);
/* Rounds to a number of units. */
cg_cost whole_units(cg_cost value, cg_cost unit);

#endif
