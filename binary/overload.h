/* Comparing the parameters that a user wrote with those of a C++ function. */
#ifndef BINARY_OVERLOAD_H
#define BINARY_OVERLOAD_H

/* A greater one is a closer fit. */
enum probe_fit {
	PROBE_FIT_NONE,
	PROBE_FIT_START, /* the function has more parameters after those */
	PROBE_FIT_TYPES, /* but one of the two is a const method */
	PROBE_FIT_SAME,  /* however the types are spelled */
	PROBE_FIT_EXACT,
};

/* Both are as probe_parameters() gives them, in parentheses. */
enum probe_fit probe_overload_fit(const char *written, const char *parameters);

#endif
