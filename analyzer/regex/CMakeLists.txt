# ICU is needed only to build: the few tables that patterns use are copied out of its 30 MB of data.
find_package(ICU REQUIRED COMPONENTS uc data)
add_executable(write_unicode_tables tables/write_unicode_tables.cpp)
target_link_libraries(write_unicode_tables PRIVATE ICU::uc ICU::data)
set_target_properties(write_unicode_tables PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
stallcheck_warnings(write_unicode_tables)

set(tables ${CMAKE_CURRENT_BINARY_DIR}/unicode_tables.cpp)
add_custom_command(OUTPUT ${tables} COMMAND write_unicode_tables ${tables} DEPENDS write_unicode_tables VERBATIM)

stallcheck_stage(regex)
target_sources(stallcheck_regex PRIVATE ${tables})
