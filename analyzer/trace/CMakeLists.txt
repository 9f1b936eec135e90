stallcheck_stage(trace COLD DEPENDS stallcheck_process stallcheck_report)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/scripts)
file(GLOB scripts CONFIGURE_DEPENDS ${folder}/*)
stallcheck_embed(stallcheck_trace traceScripts ${folder} ${scripts})
