/* Questions about types, answered at compile time, and alignment arithmetic. */
#ifndef LTTNG_UST_UTILS_H
#define LTTNG_UST_UTILS_H

#include <stdio.h>
#include <stdlib.h>

#include <lttng/tp/lttng-ust-urcu.h>
#include <lttng/ust-compiler.h>

#define LTTNG_UST__QUOTE(...) #__VA_ARGS__
#define lttng_ust_stringify(...) LTTNG_UST__QUOTE(__VA_ARGS__)

#ifdef __cplusplus

extern "C++" {
#include <type_traits>
}

#define lttng_ust_is_integer_type(...) (std::is_integral<__VA_ARGS__>::value)
#define lttng_ust_is_pointer_type(...) (std::is_pointer<__VA_ARGS__>::value)
#define lttng_ust_is_signed_type(...) (std::is_signed<__VA_ARGS__>::value)
#define LTTNG_UST__IS_FLOAT(...) (std::is_floating_point<__VA_ARGS__>::value)

#else

/* The compilers' classes: 1 to 4 are integers, 5 is pointers and 8 is floating point. */
#define LTTNG_UST__CLASS_OF(type) __builtin_classify_type(*(type *)0)
#define lttng_ust_is_integer_type(type) (LTTNG_UST__CLASS_OF(type) - 1U < 4U)
#define lttng_ust_is_pointer_type(type) (LTTNG_UST__CLASS_OF(type) == 5)
#define LTTNG_UST__IS_FLOAT(type) (LTTNG_UST__CLASS_OF(type) == 8)

/* Comparing pointers would not be a constant expression. */
#define lttng_ust_is_signed_type(type) \
	(__builtin_choose_expr(lttng_ust_is_pointer_type(type), 1, (type)-1) < 1)

#endif

#define lttng_ust_field_array_element_type_is_supported(type, name) \
	LTTNG_UST__ASSERT(lttng_ust_is_integer_type(type) || lttng_ust_is_pointer_type(type), \
			  "field " #name ": elements must be integers or pointers")

#define lttng_ust_build_bug_on(condition) ((void)sizeof(char[(condition) ? -1 : 1]))
#define lttng_ust_runtime_bug_on(condition) \
	((condition) \
		 ? (fprintf(stderr, "%s:%d: bug: %s\n", __FILE__, __LINE__, #condition), exit(1)) \
		 : (void)0)
#define lttng_ust_build_runtime_bug_on lttng_ust_runtime_bug_on

/* What to add to `offset` to reach a multiple of `alignment`, which is a power of two. */
#define lttng_ust_offset_align(offset, alignment) ((0 - (offset)) & ((alignment)-1))
/* What to subtract. */
#define lttng_ust_offset_align_floor(offset, alignment) ((offset) & ((alignment)-1))

#endif
