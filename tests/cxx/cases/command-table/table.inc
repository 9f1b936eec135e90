#ifndef ROW_TYPE
#define ROW_TYPE command_help
#endif
struct ROW_TYPE commands[] = {
ROW("get", get_command)
ROW("save", save_command)
};
