stallcheck_stage(finding DEPENDS stallcheck_ir)
