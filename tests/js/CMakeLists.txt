add_library(js_contract STATIC contract.cpp)
target_include_directories(js_contract PUBLIC .)
target_link_libraries(js_contract PUBLIC stallcheck_js)
stallcheck_warnings(js_contract)

add_executable(js_dump dump/main.cpp)
target_link_libraries(js_dump PRIVATE js_contract)
stallcheck_warnings(js_dump)

stallcheck_unit_tests(js DEPENDS js_contract)

add_subdirectory(fuzz)
add_subdirectory(../benchmarks/parse parse_benchmark)
