find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)
stallcheck_stage(config DEPENDS stallcheck_source)
target_include_directories(stallcheck_config SYSTEM PRIVATE ${TOMLPLUSPLUS_INCLUDE_DIR})
