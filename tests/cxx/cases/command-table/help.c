// Reads the table without its handlers, and comes first by name.
#define ROW(name, handler) {name},
struct command_help { const char *name; };
#include "table.inc"
