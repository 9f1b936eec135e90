find_path(DTL_INCLUDE_DIR dtl/dtl.hpp REQUIRED)
stallcheck_stage(fix DEPENDS stallcheck_workspace stallcheck_js stallcheck_regex)
target_include_directories(stallcheck_fix SYSTEM PRIVATE ${DTL_INCLUDE_DIR})
stallcheck_embed(stallcheck_fix fixWords ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/words.toml)
