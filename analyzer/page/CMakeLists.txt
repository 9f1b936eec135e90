stallcheck_stage(page COLD DEPENDS stallcheck_report)

set(folder ${CMAKE_CURRENT_SOURCE_DIR}/assets)
file(GLOB assets CONFIGURE_DEPENDS ${folder}/*)
stallcheck_embed(stallcheck_page pageAssets ${folder} ${assets})
