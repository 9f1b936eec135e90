stallcheck_stage(harness COLD DEPENDS stallcheck_models stallcheck_process stallcheck_regex stallcheck_report)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*)
stallcheck_embed(stallcheck_harness harnessScripts ${folder} ${scripts})
stallcheck_embed(stallcheck_harness shippedMeasurements ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/fixtures/measured.json)

install(DIRECTORY ${PROJECT_SOURCE_DIR}/fixtures DESTINATION share/stallcheck PATTERN node_modules EXCLUDE)
