// Just enough of the interface, which is a table of pointers.
typedef int (*Command)(void *context, void **arguments, int count);
int (*RedisModule_CreateCommand)(void *context, const char *name, Command command, const char *flags, int, int, int);
