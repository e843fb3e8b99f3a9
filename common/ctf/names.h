/* What CTF metadata can carry without quotes. */
#ifndef COMMON_CTF_NAMES_H
#define COMMON_CTF_NAMES_H

#include <stdbool.h>

bool ctf_is_word_character(char c);

/* Whether a name can be written as it is: an identifier, and no keyword. */
bool ctf_is_free_word(const char *name);

/* For traced programs, which cannot load libuuid. */
bool ctf_is_uuid(const char *text);

#endif
