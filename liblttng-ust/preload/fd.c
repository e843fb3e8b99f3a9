/*
 * liblttng-ust-fd: empty on purpose. LTTng-UST needs it to keep a program from closing the
 * tracer's descriptors. This tracer leaves none in the program's table, so the library is only
 * here for the scripts and link lines that name it.
 */
typedef int translation_unit_is_not_empty;
