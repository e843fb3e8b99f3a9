/* Markers in a header, which every file of the program includes. */
#ifndef PLACES_H
#define PLACES_H

#include <lttng/marker.h>

#ifdef __cplusplus
extern "C" {
#endif

void from_c(void);
void from_cxx(void);

static inline void in_static_inline(int n)
{
	lttng_ust_marker(place, static_inline, "n %d", n);
}

#ifdef __cplusplus
}

inline void in_inline(int n)
{
	lttng_ust_marker(place, cxx_inline, "n %d", n);
}
#endif

#endif
