#include "cli/debug/object.h"

#include <inttypes.h>

#include "cli/base/words.h"

#define NOWHERE "it was optimized away, or lies behind more than 8 pointers"

/* Classes that hold a pointer to text, and the steps to its length. */
static const char *const text_classes[][2] = {
	{"basic_string<char,", "._M_string_length"},
	{"basic_string_view<char,", "._M_len"},
	{"basic_string_view<char,", ".__size_"},
	{"&str", ".length"},
	{"String", ".vec.len"},
};

struct object object_member(struct object object, const struct member *member)
{
	object.type = member->type;
	object.bit_off += member->bit_off;
	object.bit_count = member->bit_count;
	return object;
}

static bool read_bits(const struct object *object, struct probe_source *source)
{
	const bool is_read = place_read(&object->place, object->bit_off,
					object->bit_count ?: 8 * object->type.size, source);

	source->is_signed = object->type.kind == TYPE_SIGNED;
	return is_read;
}

static bool is_pointer(const struct object *object)
{
	return object->type.kind == TYPE_POINTER || object->type.kind == TYPE_REFERENCE;
}

/* If the pointer is not known, then neither is the place of what it points at. */
static struct object dereference(struct object pointer)
{
	struct object object = {.type = type_of(&pointer.type.entry)};
	struct probe_source source;

	if (read_bits(&pointer, &source))
		object.place = place_behind(source, 0);
	return object;
}

struct search {
	struct debug_index *index;
	const char *name; /* NULL for the first pointer, however deep */
	struct suggestion suggestion;
};

static bool find_member(struct object *object, struct search *search, unsigned depth)
{
	struct member member;

	type_complete(&object->type, search->index);
	if (object->type.kind != TYPE_RECORD || depth > DEBUG_MAX_DEPTH)
		return false;
	/* A class's own members hide those of its bases. */
	for (int pass = 0; pass < 2; pass++) {
		FOR_EACH_CHILD (child, &object->type.entry) {
			const char *name = entry_text(&child, DW_AT_name);
			struct object inner;

			if (!type_read_member(&child, &member))
				continue;
			inner = object_member(*object, &member);
			if (search->name && *name)
				suggestion_offer(&search->suggestion, name);
			if (pass ? (!search->name || !*name) &&
					    find_member(&inner, search, depth + 1)
			    : search->name ? !strcmp(name, search->name)
					   : is_pointer(&inner)) {
				*object = inner;
				return true;
			}
		}
	}
	return false;
}

static bool find_pointer(struct object *object, struct debug_index *index)
{
	return find_member(object, &(struct search){.index = index}, 0);
}

static bool is_named(struct object *object, const char *prefix)
{
	return object->type.kind == TYPE_RECORD &&
	       !strncmp(entry_text(&object->type.entry, DW_AT_name), prefix, strlen(prefix));
}

/* A dot and an arrow both lead through pointers, as in Rust and in a debugger. */
static char *follow_member(struct object *object, const char *name, struct debug_index *index)
{
	struct search search = {index, name, {.typed = name}};

	for (int i = 0; i < DEBUG_MAX_DEPTH; i++) {
		if (is_named(object, "unique_ptr<") || is_named(object, "shared_ptr<"))
			find_pointer(object, index);
		if (is_pointer(object))
			*object = dereference(*object);
	}
	if (find_member(object, &search, 0))
		return NULL;
	if (object->type.kind != TYPE_RECORD)
		return format("what comes before '%s' has no members", name);
	if (dwarf_hasattr(&object->type.entry, DW_AT_declaration))
		return format("the debug information does not define '%s'",
			      entry_text(&object->type.entry, DW_AT_name));
	if (search.suggestion.best)
		return format("there is no member '%s'; did you mean '%s'?", name,
			      search.suggestion.best);
	return format("there is no member '%s'", name);
}

static unsigned count_dimensions(struct type *array)
{
	unsigned count = 0;

	FOR_EACH_CHILD (child, &array->entry)
		count += dwarf_tag(&child) == DW_TAG_subrange_type;
	return count;
}

static char *follow_index(struct object *object, uint64_t idx, struct debug_index *index)
{
	const struct type whole = object->type;

	if (is_pointer(object))
		*object = dereference(*object);
	else if (whole.kind == TYPE_ARRAY && count_dimensions(&object->type) == 1)
		object->type = type_of(&object->type.entry);
	else
		return format("only a pointer or an array of one dimension has elements");
	type_complete(&object->type, index);
	if (!object->type.size)
		return format("the size of its elements is not known");
	/* An array of one element or none at the end of a struct stands for a longer one. */
	if (whole.kind == TYPE_ARRAY && whole.size > object->type.size &&
	    idx >= whole.size / object->type.size)
		return format("the array has no element %" PRIu64, idx);
	object->bit_off += 8 * idx * object->type.size;
	return NULL;
}

char *object_follow(struct object *object, const char *steps, struct debug_index *index)
{
	char *failure = NULL;

	while (!failure && *steps) {
		const char *word = steps + strcspn(steps, PROBE_WORD);
		char *name = must(strndup(word, strspn(word, PROBE_WORD)));

		failure = *steps == '[' ? follow_index(object, strtoull(name, NULL, 10), index)
					: follow_member(object, name, index);
		steps = word + strlen(name) + (*steps == '[');
		free(name);
	}
	return failure;
}

const char *object_number(struct object object, struct probe_value *value)
{
	const enum type_kind kind = object.type.kind;

	if (kind == TYPE_RECORD || kind == TYPE_ARRAY)
		return "it is not one value; name its parts";
	if (!type_is_scalar(&object.type))
		return "a probe cannot record its type";
	value->field.type.size = object.type.size;
	value->field.type.class = kind == TYPE_SIGNED     ? PROBE_SIGNED
				  : kind == TYPE_UNSIGNED ? PROBE_UNSIGNED
				  : kind == TYPE_REAL     ? PROBE_REAL
							  : PROBE_POINTER;
	return read_bits(&object, &value->source) ? NULL : NOWHERE;
}

const char *object_text(struct object object, const struct object *length,
			struct probe_value *value)
{
	const bool is_array = object.type.kind == TYPE_ARRAY;

	if (!is_array && !is_pointer(&object))
		return "text needs a pointer or an array";
	if (length && (!type_is_scalar(&length->type) || length->type.kind > TYPE_UNSIGNED))
		return "a length must be an integer";
	if (is_array && object.type.size > 1)
		value->length = piece_of_register(PROBE_NO_REGISTER, object.type.size, 0).source;
	if (length && !read_bits(length, &value->length))
		return NOWHERE;
	value->field.type = (struct probe_type){PROBE_STRING, sizeof(char *)};
	return (is_array ? place_address(&object.place, object.bit_off / 8, &value->source)
			 : read_bits(&object, &value->source))
		       ? NULL
		       : NOWHERE;
}

static bool find_text(struct object *object, struct debug_index *index, struct object *length)
{
	for (size_t i = 0; i < ARRAY_SIZE(text_classes); i++) {
		char *failure;
		bool has_length;

		if (!is_named(object, text_classes[i][0]))
			continue;
		*length = *object;
		failure = object_follow(length, text_classes[i][1], index);
		has_length = !failure;
		free(failure);
		if (has_length)
			return find_pointer(object, index);
	}
	return false;
}

const char *object_value(struct object object, struct debug_index *index, struct probe_value *value)
{
	struct object inner = is_pointer(&object) ? dereference(object) : object, length;
	struct type element =
		object.type.kind == TYPE_ARRAY ? type_of(&object.type.entry) : inner.type;

	if (object.type.kind == TYPE_REFERENCE && type_is_scalar(&inner.type))
		return inner.type.kind == TYPE_REFERENCE ? NOWHERE
							 : object_value(inner, index, value);
	if ((object.type.kind == TYPE_POINTER || object.type.kind == TYPE_ARRAY) &&
	    type_is_plain_char(&element))
		return object_text(object, NULL, value);
	if (find_text(&inner, index, &length))
		return object_text(inner, &length, value);
	return object_number(object, value);
}
