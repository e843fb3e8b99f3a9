noinst_LTLIBRARIES += libbinary.la
libbinary_la_LIBADD = -liberty
libbinary_la_SOURCES = \
	binary/arguments.c \
	binary/binary.c \
	binary/file.c \
	binary/match.c \
	binary/name.c \
	binary/overload.c \
	binary/problem.c \
	binary/request.c \
	binary/spec.c
