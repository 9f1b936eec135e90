find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
find_path(FCCP_INCLUDE_DIR libfccp/csv.h REQUIRED)
stallcheck_stage(config COLD DEPENDS stallcheck_source)
target_include_directories(stallcheck_config SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR} ${FCCP_INCLUDE_DIR})
