/*
 * Turning a list of fields into C. Each kind of field has three macros side by side:
 *
 *   _CHECK     declarations that fail, in the user's terms, if the field is wrong
 *   _DESCRIBE  its struct lttng_ust_schema_field
 *   _WRITE     statements that evaluate it and put it on the stage
 *
 * A field is stored by the statement that evaluates it, while its C++ temporaries are alive.
 *
 * Contract: none. Only the other headers use these macros.
 */
#ifndef LTTNG_UST_TP_LAYOUT_H
#define LTTNG_UST_TP_LAYOUT_H

#include <lttng/tp/lttng-ust-fields.h>
#include <lttng/tp/lttng-ust-writer.h>

/* clang-format off */

/* Two macros take turns at eating tuples. The one left over gets a suffix, and vanishes. */
#define LTTNG_UST__WALK(walker, tuples) LTTNG_UST__FINISH(walker##_A tuples)
#define LTTNG_UST__FINISH(...) LTTNG_UST__FINISH_NOW(__VA_ARGS__)
#define LTTNG_UST__FINISH_NOW(...) __VA_ARGS__##_END

#define LTTNG_UST__CHECK_A(kind, ...) kind##_CHECK(__VA_ARGS__) LTTNG_UST__CHECK_B
#define LTTNG_UST__CHECK_B(kind, ...) kind##_CHECK(__VA_ARGS__) LTTNG_UST__CHECK_A
#define LTTNG_UST__CHECK_A_END
#define LTTNG_UST__CHECK_B_END

#define LTTNG_UST__DESCRIBE_A(kind, ...) kind##_DESCRIBE(__VA_ARGS__) LTTNG_UST__DESCRIBE_B
#define LTTNG_UST__DESCRIBE_B(kind, ...) kind##_DESCRIBE(__VA_ARGS__) LTTNG_UST__DESCRIBE_A
#define LTTNG_UST__DESCRIBE_A_END
#define LTTNG_UST__DESCRIBE_B_END

#define LTTNG_UST__WRITE_A(...) LTTNG_UST__WRITE_ONE(__VA_ARGS__) LTTNG_UST__WRITE_B
#define LTTNG_UST__WRITE_B(...) LTTNG_UST__WRITE_ONE(__VA_ARGS__) LTTNG_UST__WRITE_A
#define LTTNG_UST__WRITE_A_END
#define LTTNG_UST__WRITE_B_END
#define LTTNG_UST__WRITE_ONE(kind, name, traits, ...) \
	if (!((traits) & LTTNG_UST_FLAG_HIDDEN) || \
	    (lttng_ust__out->stage->flags & LTTNG_UST_STAGE_HAS_HIDDEN)) { \
		kind##_WRITE(traits, __VA_ARGS__) \
	}

#define LTTNG_UST__LABEL_A(...) LTTNG_UST__LABEL_ONE(__VA_ARGS__) LTTNG_UST__LABEL_B
#define LTTNG_UST__LABEL_B(...) LTTNG_UST__LABEL_ONE(__VA_ARGS__) LTTNG_UST__LABEL_A
#define LTTNG_UST__LABEL_A_END
#define LTTNG_UST__LABEL_B_END
#define LTTNG_UST__LABEL_ONE(text, first, last, flags) \
	{text, (uint64_t)(first), (uint64_t)(last), flags},

/* The flags of all the fields together tell whether one is hidden. */
#define LTTNG_UST__FLAGS_A(kind, ...) | kind##_FLAGS(__VA_ARGS__) LTTNG_UST__FLAGS_B
#define LTTNG_UST__FLAGS_B(kind, ...) | kind##_FLAGS(__VA_ARGS__) LTTNG_UST__FLAGS_A
#define LTTNG_UST__FLAGS_A_END
#define LTTNG_UST__FLAGS_B_END
#define LTTNG_UST__OWN_FLAGS(name, flags, ...) (int)(flags)
#define LTTNG_UST__HIDDEN_IN(fields) \
	((0 LTTNG_UST__WALK(LTTNG_UST__FLAGS, fields)) & (int)LTTNG_UST_FLAG_HIDDEN)

#define LTTNG_UST__LENGTH(array) (sizeof(array) / sizeof((array)[0]))
#define LTTNG_UST__DEFINE_FIELDS(array, fields) \
	__extension__ static const struct lttng_ust_schema_field array[] = { \
		LTTNG_UST__WALK(LTTNG_UST__DESCRIBE, fields)};

#define LTTNG_UST__CHECK_NAME(name) enum { duplicate_field_name___##name };
#define LTTNG_UST__CHECK_INTEGER(name, what, type) \
	LTTNG_UST__ASSERT(!LTTNG_UST__IS_FLOAT(type) && (0x116 >> (sizeof(type) & 15) & 1) && \
			  sizeof(type) <= 8, \
			  "field " #name ": " what #type " is not an integer type of 8 to 64 bits");
#define LTTNG_UST__ROW(name, kind, size, count_size, flags, count, labels, structure) \
	{#name, LTTNG_UST_KIND_##kind, size, count_size, flags, (uint32_t)(count), labels, structure},
#define LTTNG_UST__SIGN(type) (lttng_ust_is_signed_type(type) ? (int)LTTNG_UST_FLAG_SIGNED : 0)

#define LTTNG_UST__INTEGER_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__INTEGER_CHECK(name, flags, type, ...) \
	LTTNG_UST__CHECK_NAME(name) LTTNG_UST__CHECK_INTEGER(name, "", type)
#define LTTNG_UST__INTEGER_DESCRIBE(name, flags, type, value) \
	LTTNG_UST__ROW(name, INTEGER, sizeof(type), 0, (flags) | LTTNG_UST__SIGN(type), 0, \
		       LTTNG_UST__NULL, LTTNG_UST__NULL)
#define LTTNG_UST__INTEGER_WRITE(flags, type, value) \
	LTTNG_UST__PUT_SCALAR(type, lttng_ust__value, value)

#define LTTNG_UST__ENUM_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__ENUM_CHECK LTTNG_UST__INTEGER_CHECK
#define LTTNG_UST__ENUM_DESCRIBE(name, flags, type, value, labels) \
	LTTNG_UST__ROW(name, ENUM, sizeof(type), 0, (flags) | LTTNG_UST__SIGN(type), 0, &labels, \
		       LTTNG_UST__NULL)
#define LTTNG_UST__ENUM_WRITE(flags, type, value, labels) \
	LTTNG_UST__PUT_SCALAR(type, lttng_ust__value, value)

#define LTTNG_UST__FLOAT_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__FLOAT_CHECK(name, flags, type, value) \
	LTTNG_UST__CHECK_NAME(name) \
	LTTNG_UST__ASSERT(LTTNG_UST__IS_FLOAT(type) && (sizeof(type) == 4 || sizeof(type) == 8), \
			  "field " #name ": " #type " is neither float nor double");
#define LTTNG_UST__FLOAT_DESCRIBE(name, flags, type, value) \
	LTTNG_UST__ROW(name, FLOAT, sizeof(type), 0, flags, 0, LTTNG_UST__NULL, LTTNG_UST__NULL)
#define LTTNG_UST__FLOAT_WRITE LTTNG_UST__INTEGER_WRITE

#define LTTNG_UST__STRING_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__STRING_CHECK(name, flags, value) LTTNG_UST__CHECK_NAME(name)
#define LTTNG_UST__STRING_DESCRIBE(name, flags, value) \
	LTTNG_UST__ROW(name, STRING, 0, 0, flags, 0, LTTNG_UST__NULL, LTTNG_UST__NULL)
#define LTTNG_UST__STRING_WRITE(flags, value) LTTNG_UST__PUT(string, value)

/* Only bytes can be text. Wider characters are recorded as numbers. */
#define LTTNG_UST__ELEMENT_FLAGS(flags, type) \
	(((flags) & ~(sizeof(type) > 1 ? (int)LTTNG_UST_FLAG_TEXT : 0)) | LTTNG_UST__SIGN(type))

#define LTTNG_UST__ARRAY_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__ARRAY_CHECK(name, flags, type, ...) \
	LTTNG_UST__CHECK_NAME(name) LTTNG_UST__CHECK_INTEGER(name, "the element type ", type)
#define LTTNG_UST__ARRAY_DESCRIBE(name, flags, type, data, count) \
	LTTNG_UST__ROW(name, ARRAY, sizeof(type), 0, LTTNG_UST__ELEMENT_FLAGS(flags, type), count, \
		       LTTNG_UST__NULL, LTTNG_UST__NULL)
#define LTTNG_UST__ARRAY_WRITE(flags, type, data, count) \
	if (((flags) & LTTNG_UST_FLAG_TEXT) != 0 && sizeof(type) == 1) \
		LTTNG_UST__PUT(text, (const char *)data, (size_t)count) \
	else \
		LTTNG_UST__PUT(elements, (const void *)data, (size_t)count, sizeof(type))

#define LTTNG_UST__SEQUENCE_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__SEQUENCE_CHECK(name, flags, type, data, count_type, count) \
	LTTNG_UST__ARRAY_CHECK(name, flags, type, data) \
	LTTNG_UST__CHECK_INTEGER(name, "the length type ", count_type)
#define LTTNG_UST__SEQUENCE_DESCRIBE(name, flags, type, data, count_type, count) \
	LTTNG_UST__ROW(name, SEQUENCE, sizeof(type), sizeof(count_type), \
		       LTTNG_UST__ELEMENT_FLAGS(flags, type), 0, LTTNG_UST__NULL, LTTNG_UST__NULL)
#define LTTNG_UST__SEQUENCE_WRITE(flags, type, data, count_type, count) \
	LTTNG_UST__PUT_SCALAR(count_type, lttng_ust__count, (count_type)count) \
	LTTNG_UST__ARRAY_WRITE(flags, type, data, lttng_ust__count)

#define LTTNG_UST__BLOB_ROW(name, kind, count_size, flags, count, media_type) \
	LTTNG_UST__ROW(name, kind, 1, count_size, (flags) | LTTNG_UST_FLAG_BLOB | LTTNG_UST_FLAG_HEX, \
		       count, LTTNG_UST_MEDIA_TYPE(media_type), LTTNG_UST__NULL)

#define LTTNG_UST__FIXED_BLOB_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__FIXED_BLOB_CHECK(name, ...) LTTNG_UST__CHECK_NAME(name)
#define LTTNG_UST__FIXED_BLOB_DESCRIBE(name, flags, data, count, media_type) \
	LTTNG_UST__BLOB_ROW(name, ARRAY, 0, flags, count, media_type)
#define LTTNG_UST__FIXED_BLOB_WRITE(flags, data, count, media_type) \
	LTTNG_UST__ARRAY_WRITE(flags, uint8_t, data, count)

#define LTTNG_UST__VARIABLE_BLOB_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__VARIABLE_BLOB_CHECK(name, flags, data, count_type, count, media_type) \
	LTTNG_UST__SEQUENCE_CHECK(name, flags, uint8_t, data, count_type, count)
#define LTTNG_UST__VARIABLE_BLOB_DESCRIBE(name, flags, data, count_type, count, media_type) \
	LTTNG_UST__BLOB_ROW(name, SEQUENCE, sizeof(count_type), flags, 0, media_type)
#define LTTNG_UST__VARIABLE_BLOB_WRITE(flags, data, count_type, count, media_type) \
	LTTNG_UST__SEQUENCE_WRITE(flags, uint8_t, data, count_type, count)

#define LTTNG_UST__UNUSED_FLAGS LTTNG_UST__OWN_FLAGS
#define LTTNG_UST__UNUSED_CHECK(...)
#define LTTNG_UST__UNUSED_DESCRIBE(...)
#define LTTNG_UST__UNUSED_WRITE(flags, value) if (0) (void)value;

/*
 * Calls a struct's function. C at most warns of a pointer of the wrong type, through which the
 * probe would read the wrong memory. So each argument is compared with a member of ..___arguments.
 */
#ifdef __cplusplus
#define LTTNG_UST__DESCRIBE_ARGUMENTS(...)
#define LTTNG_UST__CALL(id, ...) id(__VA_ARGS__);
#else
#define LTTNG_UST__DESCRIBE_ARGUMENTS(id, pairs, ...) \
	struct id##___arguments { \
		char lttng_ust__none; \
		LTTNG_UST__MAP(pairs, LTTNG_UST__MEMBER, __VA_ARGS__) \
	};
#define LTTNG_UST__MEMBER(type, name, place) __typeof__(type) *lttng_ust__##place;
#define LTTNG_UST__CALL(id, ...) \
	id(__VA_ARGS__); \
	{ \
		LTTNG_UST__CAT(LTTNG_UST__COMPARE_, LTTNG_UST__HAS_REST(__VA_ARGS__))(id, __VA_ARGS__) \
	}
#define LTTNG_UST__COMPARE_0(id, writer)
#define LTTNG_UST__COMPARE_1(id, writer, ...) LTTNG_UST__EACH(LTTNG_UST__COMPARE, id, __VA_ARGS__)
#define LTTNG_UST__COMPARE(id, argument, place) \
	LTTNG_UST__ASSERT( \
		LTTNG_UST__FITS(*((struct id##___arguments *)0)->lttng_ust__##place, argument), \
		"an argument of " #id " has the wrong type");
#define LTTNG_UST__FITS(parameter, argument) \
	(LTTNG_UST__POINTS(parameter) == LTTNG_UST__POINTS(argument) && \
	 (__builtin_types_compatible_p(LTTNG_UST__TARGET(parameter), LTTNG_UST__TARGET(argument)) + \
	  __builtin_types_compatible_p(LTTNG_UST__TARGET(parameter), void) + \
	  __builtin_types_compatible_p(LTTNG_UST__TARGET(argument), void)) != 0)
#define LTTNG_UST__POINTS(value) (__builtin_classify_type(value) == 5)
#define LTTNG_UST__TARGET(value) \
	__typeof__(*__builtin_choose_expr(LTTNG_UST__POINTS(value), value, ""))
#endif

/* `id` is the function that writes the struct. Its other parts have a suffix. */
#define LTTNG_UST__STRUCT_FLAGS(name, flags, id, ...) (int)id##___hidden
#define LTTNG_UST__STRUCT_CHECK(name, flags, id, ...) \
	enum { duplicate_field_name___##name = sizeof(&id) };
#define LTTNG_UST__STRUCT_DESCRIBE(name, flags, id, arguments) \
	LTTNG_UST__ROW(name, STRUCT, 0, 0, 0, 0, LTTNG_UST__NULL, &id##___schema)
#define LTTNG_UST__STRUCT_WRITE(flags, id, arguments) \
	LTTNG_UST__CALL(id, lttng_ust__out LTTNG_UST__UNWRAP arguments)

/* Runs statements with lttng_ust__element set, before the temporaries of `data` are destroyed. */
#ifdef __cplusplus
#define LTTNG_UST__WITH_ELEMENTS(data, ...) \
	[&](__typeof__(&data[0]) lttng_ust__element) lttng_ust_notrace { __VA_ARGS__ }(data);
#else
#define LTTNG_UST__WITH_ELEMENTS(data, ...) \
	{ __typeof__(&data[0]) lttng_ust__element = data; __VA_ARGS__ }
#endif
#define LTTNG_UST__WRITE_ELEMENTS(id, count) \
	{ \
		size_t lttng_ust__i; \
		for (lttng_ust__i = 0; lttng_ust__i < (size_t)count; lttng_ust__i++) { \
			LTTNG_UST__CALL(id, lttng_ust__out, lttng_ust__element + lttng_ust__i) \
		} \
	}

#define LTTNG_UST__STRUCT_ARRAY_FLAGS LTTNG_UST__STRUCT_FLAGS
#define LTTNG_UST__STRUCT_ARRAY_CHECK LTTNG_UST__STRUCT_CHECK
#define LTTNG_UST__STRUCT_ARRAY_DESCRIBE(name, flags, id, data, count) \
	LTTNG_UST__ROW(name, STRUCT_ARRAY, 0, 0, 0, count, LTTNG_UST__NULL, &id##___schema)
#define LTTNG_UST__STRUCT_ARRAY_WRITE(flags, id, data, count) \
	LTTNG_UST__WITH_ELEMENTS(data, LTTNG_UST__WRITE_ELEMENTS(id, count))

#define LTTNG_UST__STRUCT_SEQUENCE_FLAGS LTTNG_UST__STRUCT_FLAGS
#define LTTNG_UST__STRUCT_SEQUENCE_CHECK(name, flags, id, data, count_type, count) \
	LTTNG_UST__STRUCT_CHECK(name, flags, id, data) \
	LTTNG_UST__CHECK_INTEGER(name, "the length type ", count_type)
#define LTTNG_UST__STRUCT_SEQUENCE_DESCRIBE(name, flags, id, data, count_type, count) \
	LTTNG_UST__ROW(name, STRUCT_SEQUENCE, 0, sizeof(count_type), 0, 0, LTTNG_UST__NULL, \
		       &id##___schema)
#define LTTNG_UST__STRUCT_SEQUENCE_WRITE(flags, id, data, count_type, count) \
	count_type lttng_ust__given = (count_type)count; \
	LTTNG_UST__WITH_ELEMENTS(data, \
		LTTNG_UST__PUT_SCALAR(count_type, lttng_ust__count, \
			(count_type)(lttng_ust__element && lttng_ust__given > 0 ? lttng_ust__given : 0)) \
		LTTNG_UST__WRITE_ELEMENTS(id, lttng_ust__count))

/*
 * A struct is defined wherever its header is included, like an inline function. So any provider
 * can use it, and it costs what its fields would cost if they were written flat.
 */
#define LTTNG_UST__DEFINE_STRUCT(provider, name, pairs, fields, ...) \
	LTTNG_UST__CHECK_ARGUMENTS("struct " #provider ":" #name, pairs, #__VA_ARGS__) \
	LTTNG_UST__DESCRIBE_ARGUMENTS(lttng_ust_struct___##provider##___##name, pairs, __VA_ARGS__) \
	LTTNG_UST__INLINE void lttng_ust_struct___##provider##___##name( \
		struct lttng_ust__writer *lttng_ust__out __attribute__((__unused__)) \
		LTTNG_UST__PARAMETERS(pairs, __VA_ARGS__)) \
	{ \
		LTTNG_UST__WALK(LTTNG_UST__CHECK, fields) \
		LTTNG_UST__WALK(LTTNG_UST__WRITE, fields) \
	} \
	enum { lttng_ust_struct___##provider##___##name##___hidden = LTTNG_UST__HIDDEN_IN(fields) }; \
	LTTNG_UST__DEFINE_FIELDS(lttng_ust__members___##provider##___##name, fields) \
	static const struct lttng_ust_schema_struct \
		lttng_ust_struct___##provider##___##name##___schema __attribute__((__unused__)) = { \
		#provider "_" #name, lttng_ust__members___##provider##___##name, \
		LTTNG_UST__LENGTH(lttng_ust__members___##provider##___##name)};

/* clang-format on */

#endif
