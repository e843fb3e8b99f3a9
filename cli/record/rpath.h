/* Reading a program's DT_RPATH. */
#ifndef CLI_RECORD_RPATH_H
#define CLI_RECORD_RPATH_H

/* The result is for free(). NULL if there is none, or if a DT_RUNPATH cancels it. */
char *rpath_read(const char *program);

#endif
