/* How alike two names are, for "did you mean". */
#ifndef COMMON_BASE_DISTANCE_H
#define COMMON_BASE_DISTANCE_H

#define DISTANCE_MAX_LENGTH 255

/*
 * How many bytes must be added, dropped, replaced, or swapped with a neighbour. Case does not
 * count, nor does anything past DISTANCE_MAX_LENGTH.
 */
unsigned int edit_distance(const char *a, const char *b);

#endif
