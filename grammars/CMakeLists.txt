# The target stallcheck_grammars: the tree-sitter runtime and three grammars, from the npm packages pinned here.
set(manifests package.json package-lock.json .npmrc)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifests})
set(packages ${CMAKE_CURRENT_BINARY_DIR}/node_modules)

file(SHA256 ${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json lock)
set(stamp ${packages}/.installed-${lock})
if(NOT EXISTS ${stamp})
  find_program(NPM npm REQUIRED)
  message(STATUS "Downloading tree-sitter and its grammars")
  file(COPY ${manifests} DESTINATION ${CMAKE_CURRENT_BINARY_DIR})
  execute_process(
    COMMAND ${NPM} ci --ignore-scripts --prefer-offline --no-audit --no-fund --loglevel=error
    WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}
    OUTPUT_QUIET COMMAND_ERROR_IS_FATAL ANY)
  file(TOUCH ${stamp})
endif()

set(runtime ${packages}/tree-sitter/vendor/tree-sitter/lib)
add_library(stallcheck_grammars STATIC ${runtime}/src/lib.c)
set_source_files_properties(${runtime}/src/lib.c PROPERTIES INCLUDE_DIRECTORIES ${runtime}/src)
foreach(grammar javascript typescript/typescript typescript/tsx)
  set(folder ${packages}/tree-sitter-${grammar}/src)
  target_sources(stallcheck_grammars PRIVATE ${folder}/parser.c ${folder}/scanner.c)
  set_source_files_properties(${folder}/parser.c ${folder}/scanner.c PROPERTIES INCLUDE_DIRECTORIES ${folder})
endforeach()

# The second folder gives "src/subtree.h" and its neighbours to the one file that reads the runtime's own trees.
target_include_directories(stallcheck_grammars SYSTEM PUBLIC ${runtime}/include ${runtime})
target_compile_options(stallcheck_grammars PRIVATE -O2 -g0 -w)
set_target_properties(stallcheck_grammars PROPERTIES UNITY_BUILD OFF)
target_compile_definitions(stallcheck_grammars PRIVATE NDEBUG)
# The scanners declare `create()` where the runtime calls `create(void)`, which is harmless but stops Clang's sanitizer.
set_property(SOURCE ${runtime}/src/lib.c PROPERTY COMPILE_OPTIONS $<$<C_COMPILER_ID:Clang>:-fno-sanitize=function>)
