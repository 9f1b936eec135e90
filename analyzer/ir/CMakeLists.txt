stallcheck_stage(ir DEPENDS stallcheck_support)
